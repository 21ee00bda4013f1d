"""The workspace in which a roof prediction is set against its truth."""
