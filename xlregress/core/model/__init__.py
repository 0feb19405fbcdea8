"""What is fitted to what: expressions, terms, categories, samples and designs."""
