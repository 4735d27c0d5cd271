"""Files and pasted text become data sets."""
