"""The OWL vocabulary of the RDF graph, and its SHACL shapes."""
