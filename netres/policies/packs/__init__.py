"""`-a unpack`: the documents inside zip, rar, 7z and tar files."""
