"""A corpus gives true idf, topic models and word vectors."""
