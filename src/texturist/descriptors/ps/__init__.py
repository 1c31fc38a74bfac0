"""The Portilla-Simoncelli texture model."""
