"""The config file: schema, loading and error messages."""
