"""What plugins that load or train a library's model share: its files, their hash, and a quiet library."""
