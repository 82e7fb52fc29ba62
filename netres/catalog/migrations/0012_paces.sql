-- When a service that stands for many hosts, such as the Wayback Machine, may next be asked.
CREATE TABLE paces (name TEXT PRIMARY KEY, next_at DOUBLE PRECISION NOT NULL);
