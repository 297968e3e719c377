"""The named SPARQL queries. The first line of each says what it answers, and `VALUES` declares its parameters."""
