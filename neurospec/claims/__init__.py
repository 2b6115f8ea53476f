"""What a claim is, how it is checked, and what the check lets one say."""
