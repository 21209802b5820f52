"""The value type that every partitioner produces and every model consumes."""
