"""What commands cost: how CPU grows with size, and how long other users must wait."""
