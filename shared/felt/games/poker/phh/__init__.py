"""Private: hold'em and Omaha hands in the PHH format, in and out."""
