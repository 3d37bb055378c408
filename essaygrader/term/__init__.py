"""A weekly class's term: its weeks, what students hand in and get back, and the grades that it all adds up to."""
