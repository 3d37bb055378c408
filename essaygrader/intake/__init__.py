"""How essays, rosters and scores marked on paper come in: uploads, previews and typing."""
