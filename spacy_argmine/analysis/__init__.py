"""Whole collections: from the user's files to records, here or on a cluster."""
