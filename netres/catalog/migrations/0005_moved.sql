-- Set in the SQLite catalog that `netres move` leaves behind, which shares its files with the copy.
ALTER TABLE collection ADD COLUMN moved_to TEXT;
