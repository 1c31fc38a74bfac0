"""Classic methods that give noise some of the sample's statistics."""
