CREATE VIRTUAL TABLE search_index USING fts5(
    terms, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '+#_'"
);
BEGIN TRANSACTION;
CREATE TABLE collection (
    id TEXT NOT NULL,                     -- also written in the file store, to pair the two
    format INTEGER NOT NULL,
    store TEXT,                           -- where the first worker put the files
    revision BIGINT NOT NULL DEFAULT 0,   -- the last one given to a fileinfo row
    graph BIGINT NOT NULL DEFAULT 0,      -- rises whenever `links` changes
    ranked BIGINT NOT NULL DEFAULT -1     -- the `graph` that the ranks were computed from
, ranking BIGINT NOT NULL DEFAULT -1, moved_to TEXT);
INSERT INTO "collection" VALUES('023482d3c70b44958c3793e3353d70c0',7,'/collection/home/files',10,5,-1,-1,NULL);
CREATE TABLE counts (pagetype TEXT PRIMARY KEY, n BIGINT NOT NULL);
INSERT INTO "counts" VALUES('webpage',6);
INSERT INTO "counts" VALUES('quiz',1);
INSERT INTO "counts" VALUES('pdf',2);
INSERT INTO "counts" VALUES('doc',1);
CREATE TABLE crawls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    spider TEXT NOT NULL,
    rules TEXT NOT NULL,                  -- JSON
    state TEXT NOT NULL DEFAULT 'running',  -- or 'paused' or 'stopped'
    epoch BIGINT NOT NULL DEFAULT 0,      -- rises to make workers empty their LRU and reconcile
    seeds BIGINT NOT NULL DEFAULT 0,      -- rises to make workers read the seeds again
    passes INTEGER NOT NULL DEFAULT 1,
    opened_at DOUBLE PRECISION NOT NULL DEFAULT 0,  -- of the current pass
    limit_left BIGINT                     -- items that this run may still store; NULL: any number
);
INSERT INTO "crawls" VALUES(1,'finished','combined','{"types": ["webpage", "quiz", "pdf", "doc", "ppt"], "skip": ["3gp", "7z", "aac", "apk", "avi", "avif", "bin", "bmp", "bz2", "css", "csv", "deb", "dll", "dmg", "doc", "docm", "docx", "dot", "dotx", "dps", "dvi", "eot", "eps", "epub", "exe", "flac", "flv", "gif", "gz", "heic", "ico", "iso", "jar", "jpeg", "jpg", "js", "m4a", "m4v", "mjs", "mkv", "mobi", "mov", "mp3", "mp4", "mpeg", "mpg", "msi", "odp", "ods", "odt", "ogg", "ogv", "otf", "pdf", "png", "pps", "ppsx", "ppt", "pptm", "pptx", "ps", "psd", "rar", "rm", "rmvb", "rpm", "rtf", "so", "svg", "swf", "tar", "tgz", "tif", "tiff", "torrent", "ttf", "war", "wav", "webm", "webp", "whl", "wma", "wmv", "woff", "woff2", "wps", "xls", "xlsx", "xz", "zip", "zst"], "scope": "", "offsite": "documents", "depth": null, "keywords": [], "exclude": [], "min_hits": 1, "sites": [], "tags": []}','running',0,1,1,1.79830405086998200417e+09,NULL);
INSERT INTO "crawls" VALUES(2,'unfinished','combined','{"types": ["webpage", "quiz", "pdf", "doc", "ppt"], "skip": ["3gp", "7z", "aac", "apk", "avi", "avif", "bin", "bmp", "bz2", "css", "csv", "deb", "dll", "dmg", "doc", "docm", "docx", "dot", "dotx", "dps", "dvi", "eot", "eps", "epub", "exe", "flac", "flv", "gif", "gz", "heic", "ico", "iso", "jar", "jpeg", "jpg", "js", "m4a", "m4v", "mjs", "mkv", "mobi", "mov", "mp3", "mp4", "mpeg", "mpg", "msi", "odp", "ods", "odt", "ogg", "ogv", "otf", "pdf", "png", "pps", "ppsx", "ppt", "pptm", "pptx", "ps", "psd", "rar", "rm", "rmvb", "rpm", "rtf", "so", "svg", "swf", "tar", "tgz", "tif", "tiff", "torrent", "ttf", "war", "wav", "webm", "webp", "whl", "wma", "wmv", "woff", "woff2", "wps", "xls", "xlsx", "xz", "zip", "zst"], "scope": "", "offsite": "documents", "depth": null, "keywords": [], "exclude": [], "min_hits": 1, "sites": [], "tags": []}','running',0,1,1,1.79830405219699144365e+09,0);
CREATE TABLE deletions (
    id BIGINT PRIMARY KEY,
    url TEXT NOT NULL,
    host TEXT NOT NULL,
    pagetype TEXT NOT NULL,
    fetched_at TIMESTAMPTZ NOT NULL,
    gone_at TIMESTAMPTZ NOT NULL,         -- when it was deleted
    revision BIGINT NOT NULL UNIQUE       -- from the same count as fileinfo's
);
CREATE TABLE document_texts (
    id BIGINT PRIMARY KEY,
    text BLOB NOT NULL                   -- UTF-8, zlib
);
INSERT INTO "document_texts" VALUES(6,X'78010B4F4DCD5630E47A3A7BDF8B75BB1412F352148A33F28B4A528B4B140A124B328A01E3CC0DA5');
INSERT INTO "document_texts" VALUES(7,X'78010B4F4DCD5630E27A36A7E1E986FEE753E63FEB98F06CC144007A2B0C3E');
INSERT INTO "document_texts" VALUES(10,X'78010B4F4DCD5630E47A3A7BDF8B75BB1412F352148A33F28B4A528B4B140A124B328A01E3CC0DA5');
CREATE TABLE fileinfo (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    myurl TEXT GENERATED ALWAYS AS (url) STORED,
    key BLOB NOT NULL UNIQUE,
    host TEXT NOT NULL,
    pagetype TEXT NOT NULL,
    title TEXT NOT NULL,
    content_type TEXT NOT NULL,
    size BIGINT NOT NULL,
    sha256 TEXT NOT NULL,
    path TEXT NOT NULL,
    last_modified TIMESTAMPTZ,
    fetched_at TIMESTAMPTZ NOT NULL,
    referrer TEXT,
    anchor TEXT,
    original_name TEXT,
    encoding TEXT,
    question TEXT,
    keywords TEXT,                       -- those that matched
    flag TEXT,                            -- why a document has no text
    content_key BLOB NOT NULL,           -- of the text, or of the bytes if there is none
    duplicate_of BIGINT,
    gone_at TIMESTAMPTZ,
    damaged INTEGER NOT NULL DEFAULT 0,   -- 1: its file failed `verify --repair` and awaits a fetch
    pagerank DOUBLE PRECISION,
    revision BIGINT NOT NULL UNIQUE       -- rises, in commit order, when a row is new, changed or gone
);
INSERT INTO "fileinfo" VALUES(1,'http://course.example.edu/',X'9400B58378E8208C7B23AF16ED8C9364','course.example.edu','webpage','a course','text/html',230,'5e7a4ef62c8c4008ae860b9fb83f1d1f776aa2834d8f660ebc95dc9c112460de','webpage/course.example.edu/d5/index-d5500b000000.html',NULL,'2026-12-26 16:54:10+00:00',NULL,NULL,NULL,'utf-8',NULL,NULL,NULL,X'C02A5260BF30BCFFBB0BF3D49F6BDBE8',NULL,NULL,0,NULL,1);
INSERT INTO "fileinfo" VALUES(2,'http://course.example.edu/notes',X'A06212896B0167E24AD9C79EF265FBE6','course.example.edu','webpage','Graphs & trees','text/html',473,'639ebe3d7591e18e54f8cdc6d0b229ab5a74aeb3038c2d4065a6fbc27606cb89','webpage/course.example.edu/d5/notes-d5500b000001.html',NULL,'2026-12-26 16:54:11+00:00','http://course.example.edu/','notes',NULL,'utf-8',NULL,NULL,NULL,X'7A8148213E69D0BD159F1E6B1991E151',NULL,NULL,0,NULL,2);
INSERT INTO "fileinfo" VALUES(3,'http://course.example.edu/gbk',X'4C067310CB4B9EDBFF83BCB81B413FC1','course.example.edu','webpage','图论','text/html',63,'a33b4d28bce59001e75cdab0a4b4d579cac4f03cb97137e0a33d42630beabc8b','webpage/course.example.edu/d5/gbk-d5500b000003.html',NULL,'2026-12-26 16:54:11+00:00','http://course.example.edu/','gbk',NULL,'gb18030',NULL,NULL,NULL,X'7E2E2EA21FE5AB7978D7401A8B659BC1',NULL,NULL,0,NULL,3);
INSERT INTO "fileinfo" VALUES(4,'http://course.example.edu/q',X'F307FB802A5755762D3E1ACCE5D2DA6C','course.example.edu','quiz','BFS?','text/html',252,'bf98ec391bbb4bf2c8f32e7ef14fc53689b72400cd824cb826a7eb5bae883d3f','quiz/course.example.edu/d5/q-d5500b000005.html',NULL,'2026-12-26 16:54:11+00:00','http://course.example.edu/','q',NULL,'utf-8','{"title": "BFS?", "text": "How?", "tags": [], "answers": [{"text": "Use a queue.", "votes": null, "accepted": true, "author": null, "author_url": null, "url": null, "license": null}], "votes": null, "author": null, "author_url": null, "license": null, "solved": true}',NULL,NULL,X'A1C74E076DA65CCCF362837B62FD2843',NULL,NULL,0,NULL,4);
INSERT INTO "fileinfo" VALUES(5,'http://course.example.edu/new',X'E3E8596D93D0F2DBDC412676267F1782','course.example.edu','webpage','moving','text/html',45,'ca66a5782b76177e410dc8223d240ed28deb9fcf4f622e2bf9171a03233a8080','webpage/course.example.edu/d5/new-d5500b000006.html',NULL,'2026-12-26 16:54:11+00:00','http://course.example.edu/old','old',NULL,'utf-8',NULL,NULL,NULL,X'4438BE409DB0CF3DF123AECDC0FF23E5',NULL,NULL,0,NULL,5);
INSERT INTO "fileinfo" VALUES(6,'http://course.example.edu/week1.pdf',X'92E9799DC76F3C8FFDDE00619D822E44','course.example.edu','pdf','Week 1','application/pdf',1196,'efa6333f535dfdfa4e859a4b752d64450c6c00fef29ebe03e16423f43b93fc7c','pdf/course.example.edu/d5/week1-d5500b000007.pdf',NULL,'2026-12-26 16:54:11+00:00','http://course.example.edu/','week1.pdf','week1.pdf',NULL,NULL,NULL,NULL,X'CA3D6EAC37657D047A66F4C12A167E83',NULL,NULL,0,NULL,6);
INSERT INTO "fileinfo" VALUES(7,'http://course.example.edu/week2.docx',X'CC4FEB3D96D117A30D2477B5CCC1619B','course.example.edu','doc','Week 2','application/vnd.openxmlformats-officedocument.wordprocessingml.document',1568,'64eed441e8d145b178489d7dc0266d6cfda8797da4b703a7847db763ef2f7332','doc/course.example.edu/d5/week2-d5500b000008.docx',NULL,'2026-12-26 16:54:11+00:00','http://course.example.edu/','week2.docx','week2.docx',NULL,NULL,NULL,NULL,X'4E76235530DF4BFD8327BF51C035D5E5',NULL,NULL,0,NULL,7);
INSERT INTO "fileinfo" VALUES(8,'http://library.example.edu/',X'DF53793888BFCC8DD43084D451867A57','library.example.edu','webpage','a library','text/html',210,'20e4d401fadd5bd443c3644e8c374de3c7888dd82a65a74a49257933f1ca4d1c','webpage/library.example.edu/b5/index-b5512d000000.html',NULL,'2026-12-26 16:54:12+00:00',NULL,NULL,NULL,'utf-8',NULL,NULL,NULL,X'78D2DF32F07BED626709FE1A1D3FD8A6',NULL,NULL,0,NULL,8);
INSERT INTO "fileinfo" VALUES(9,'http://library.example.edu/art',X'0C106D4706F409F6C6F98137B66CDA80','library.example.edu','webpage','art','text/html',39,'8ec8bd2d79b3f30964ea9c18b7daa9fa7b8701ba85e72bb6186c5c84c0d27915','webpage/library.example.edu/b5/art-b5512d000002.html',NULL,'2026-12-26 16:54:12+00:00','http://library.example.edu/','art',NULL,'utf-8',NULL,NULL,NULL,X'52AFADF725B5E6D11A508070D4953415',NULL,NULL,0,NULL,9);
INSERT INTO "fileinfo" VALUES(10,'http://library.example.edu/reader.pdf',X'5AC31852654955437746B040D2E4C131','library.example.edu','pdf','Week 1','application/pdf',1196,'efa6333f535dfdfa4e859a4b752d64450c6c00fef29ebe03e16423f43b93fc7c','pdf/library.example.edu/b5/reader-b5512d000003.pdf',NULL,'2026-12-26 16:54:12+00:00','http://library.example.edu/','reader.pdf','reader.pdf',NULL,NULL,NULL,NULL,X'CA3D6EAC37657D047A66F4C12A167E83',6,NULL,0,NULL,10);
CREATE TABLE hosts (
    crawl_id BIGINT NOT NULL,
    host TEXT NOT NULL,
    errors BIGINT NOT NULL DEFAULT 0,     -- failed requests
    refusals INTEGER NOT NULL DEFAULT 0,  -- in a row
    verdict TEXT,                         -- 'blocked', 'failed' or 'quota'
    verdict_until DOUBLE PRECISION NOT NULL DEFAULT 0,  -- or until the next run, if that is sooner
    detail TEXT,                          -- its last trouble
    rest_until DOUBLE PRECISION NOT NULL DEFAULT 0,  -- as it asked; outlives Redis and the run
    PRIMARY KEY (crawl_id, host)
);
CREATE TABLE links (
    key BLOB PRIMARY KEY,
    url TEXT NOT NULL,
    redirect INTEGER NOT NULL,            -- 1: it only leads to its one target
    targets BLOB NOT NULL                -- the first 8 bytes of each out-link's key
);
INSERT INTO "links" VALUES(X'9400B58378E8208C7B23AF16ED8C9364','http://course.example.edu/',0,X'A06212896B0167E24C067310CB4B9EDB33FB1C290E3F401CF307FB802A57557692E9799DC76F3C8FCC4FEB3D96D117A36718F6E0F78F71B2');
INSERT INTO "links" VALUES(X'33FB1C290E3F401C3BC0014DAB54EDC9','http://course.example.edu/old',1,X'E3E8596D93D0F2DB');
INSERT INTO "links" VALUES(X'A06212896B0167E24AD9C79EF265FBE6','http://course.example.edu/notes',0,X'9400B58378E8208C');
INSERT INTO "links" VALUES(X'4C067310CB4B9EDBFF83BCB81B413FC1','http://course.example.edu/gbk',0,X'');
INSERT INTO "links" VALUES(X'F307FB802A5755762D3E1ACCE5D2DA6C','http://course.example.edu/q',0,X'');
INSERT INTO "links" VALUES(X'E3E8596D93D0F2DBDC412676267F1782','http://course.example.edu/new',0,X'');
INSERT INTO "links" VALUES(X'92E9799DC76F3C8FFDDE00619D822E44','http://course.example.edu/week1.pdf',0,X'');
INSERT INTO "links" VALUES(X'CC4FEB3D96D117A30D2477B5CCC1619B','http://course.example.edu/week2.docx',0,X'');
INSERT INTO "links" VALUES(X'DF53793888BFCC8DD43084D451867A57','http://library.example.edu/',0,X'0C106D4706F409F6A9C1E86A8A9A30B5169DDFC3C5E8858EC0C14D2B5A9F90697E652CB69B8C21F05AC3185265495543');
INSERT INTO "links" VALUES(X'0C106D4706F409F6C6F98137B66CDA80','http://library.example.edu/art',0,X'');
INSERT INTO "links" VALUES(X'5AC31852654955437746B040D2E4C131','http://library.example.edu/reader.pdf',0,X'');
CREATE TABLE ranks (
    part INTEGER PRIMARY KEY,
    nodes BLOB NOT NULL                  -- each a key, then its rank as a little-endian double
);
CREATE TABLE robots (
    origin TEXT PRIMARY KEY,
    status INTEGER,                       -- NULL until it has been read
    body BLOB,
    fetched_at DOUBLE PRECISION NOT NULL DEFAULT 0,
    fetcher TEXT,                         -- the worker that is fetching it now
    trouble TEXT,                         -- why the last try failed
    failing_since DOUBLE PRECISION,
    retry_at DOUBLE PRECISION NOT NULL DEFAULT 0,
    given_up INTEGER NOT NULL DEFAULT 0   -- 1: until `retry_at`, the origin's URLs fail
);
INSERT INTO "robots" VALUES('http://course.example.edu',404,X'3C7469746C653E4E6F7420666F756E643C2F7469746C653E',1.79830405088398313524e+09,NULL,NULL,NULL,0.0,0);
INSERT INTO "robots" VALUES('http://library.example.edu',404,X'3C7469746C653E4E6F7420666F756E643C2F7469746C653E',1.79830405220700955391e+09,NULL,NULL,NULL,0.0,0);
CREATE TABLE search_entries (
    id INTEGER PRIMARY KEY,
    revision BIGINT NOT NULL,
    weights BLOB NOT NULL                 -- see netres.reports.search.entries
);
CREATE TABLE search_state (
    revision BIGINT NOT NULL,             -- every fileinfo row up to this one is indexed
    written BIGINT NOT NULL               -- rows put into search_index, outdated ones included
);
INSERT INTO "search_state" VALUES(0,0);
CREATE TABLE seeds (
    crawl_id BIGINT NOT NULL,
    key BLOB NOT NULL,
    url TEXT NOT NULL,
    kind TEXT NOT NULL,                   -- 'given', 'built_in', or 'redirect': where one led
    scope TEXT NOT NULL,                  -- its reach, unless the crawl's rules name one
    version BIGINT NOT NULL,              -- the crawl's `seeds` when it was added
    PRIMARY KEY (crawl_id, key)
);
INSERT INTO "seeds" VALUES(1,X'9400B58378E8208C7B23AF16ED8C9364','http://course.example.edu/','given','host',1);
INSERT INTO "seeds" VALUES(2,X'DF53793888BFCC8DD43084D451867A57','http://library.example.edu/','given','host',1);
CREATE TABLE soft_404s (
    host TEXT NOT NULL,
    likeness TEXT NOT NULL,
    PRIMARY KEY (host, likeness)
);
CREATE TABLE tallies (
    crawl_id BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    host TEXT NOT NULL,
    n BIGINT NOT NULL,
    PRIMARY KEY (crawl_id, outcome, host)
);
INSERT INTO "tallies" VALUES(1,'queued','course.example.edu',0);
INSERT INTO "tallies" VALUES(1,'stored','course.example.edu',7);
INSERT INTO "tallies" VALUES(1,'redirected','course.example.edu',1);
INSERT INTO "tallies" VALUES(1,'http_error','course.example.edu',1);
INSERT INTO "tallies" VALUES(2,'queued','library.example.edu',4);
INSERT INTO "tallies" VALUES(2,'stored','library.example.edu',3);
CREATE TABLE visited (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    crawl_id BIGINT NOT NULL,
    key BLOB NOT NULL,
    url TEXT NOT NULL,
    host TEXT NOT NULL,
    outcome TEXT NOT NULL,                -- a row is open while this is 'queued'
    detail TEXT,
    role TEXT NOT NULL,                   -- see netres.rules.judge.Role
    parent_id BIGINT,
    anchor TEXT,
    depth INTEGER NOT NULL DEFAULT 0,
    priority INTEGER NOT NULL DEFAULT 0,
    data TEXT,                            -- JSON that travels with the request
    generation INTEGER NOT NULL DEFAULT 0,  -- rises when the row is queued again, voiding leases
    attempts INTEGER NOT NULL DEFAULT 0,
    not_before DOUBLE PRECISION NOT NULL DEFAULT 0,
    hits BIGINT NOT NULL DEFAULT 0,       -- links to it that an LRU filter answered
    previous TEXT,                        -- the outcome of its last successful read
    memory TEXT,                          -- JSON from that read: see netres.catalog.records.Memory
    target BLOB,                         -- the key of the URL that it redirects to
    lastmod DOUBLE PRECISION,             -- by a sitemap
    checked_at DOUBLE PRECISION,
    due_at DOUBLE PRECISION,              -- when a pass reopens it; 0: always, NULL: never
    UNIQUE (key, crawl_id)
);
INSERT INTO "visited" VALUES(1,1,X'9400B58378E8208C7B23AF16ED8C9364','http://course.example.edu/','course.example.edu','stored',NULL,'seed',NULL,NULL,0,1000,NULL,1,0,0.0,0,'stored','["","","1a838ede386a5510",86400.0,true,"1a838ede386a55106b0640a499491f99","3876d13037fc",0]',NULL,NULL,1.79830405090301322936e+09,0.0);
INSERT INTO "visited" VALUES(2,1,X'A06212896B0167E24AD9C79EF265FBE6','http://course.example.edu/notes','course.example.edu','stored',NULL,'link',1,'notes',1,20,NULL,1,0,0.0,0,'stored','["","","6a139f16ccc504ed",86400.0,false,"6a139f16ccc504ed9eaa1095379c6a95","2dc6cee65eba",0]',NULL,NULL,1.79830405101799964905e+09,1.79839045101799964911e+09);
INSERT INTO "visited" VALUES(3,1,X'4C067310CB4B9EDBFF83BCB81B413FC1','http://course.example.edu/gbk','course.example.edu','stored',NULL,'link',1,'gbk',1,0,NULL,1,0,0.0,0,'stored','["","","9886543b0c66dc3e",86400.0,false,"9886543b0c66dc3e59c5465555b8cf5e","16419fa07c20",0]',NULL,NULL,1.79830405101799964905e+09,1.79839045101799964911e+09);
INSERT INTO "visited" VALUES(4,1,X'33FB1C290E3F401C3BC0014DAB54EDC9','http://course.example.edu/old','course.example.edu','redirected','to http://course.example.edu/new','link',1,'old',1,0,NULL,1,0,0.0,0,NULL,'["","","",86400.0,false,"","",0]',X'E3E8596D93D0F2DBDC412676267F1782',NULL,1.79830405101799964905e+09,1.79839045101799964911e+09);
INSERT INTO "visited" VALUES(5,1,X'F307FB802A5755762D3E1ACCE5D2DA6C','http://course.example.edu/q','course.example.edu','stored',NULL,'link',1,'q',1,0,NULL,1,0,0.0,0,'stored','["","","5c296b6f6e5fbb35",86400.0,false,"5c296b6f6e5fbb353d5b56fb48cd879b","290f87d7e7b5",0]',NULL,NULL,1.79830405101799964905e+09,1.79839045101799964911e+09);
INSERT INTO "visited" VALUES(6,1,X'92E9799DC76F3C8FFDDE00619D822E44','http://course.example.edu/week1.pdf','course.example.edu','stored',NULL,'link',1,'week1.pdf',1,10,NULL,1,0,0.0,0,'stored','["","","efa6333f535dfdfa",86400.0,false,"","",0]',NULL,NULL,1.7983040511069953442e+09,1.79839045110699534413e+09);
INSERT INTO "visited" VALUES(7,1,X'CC4FEB3D96D117A30D2477B5CCC1619B','http://course.example.edu/week2.docx','course.example.edu','stored',NULL,'link',1,'week2.docx',1,10,NULL,1,0,0.0,0,'stored','["","","64eed441e8d145b1",86400.0,false,"","",0]',NULL,NULL,1.7983040511069953442e+09,1.79839045110699534413e+09);
INSERT INTO "visited" VALUES(8,1,X'6718F6E0F78F71B2973CA8DD3EF38529','http://course.example.edu/lost','course.example.edu','http_error','status 404 Not Found','link',1,'lost',1,0,NULL,1,0,0.0,0,NULL,'["","","",86400.0,false,"","",0]',NULL,NULL,1.79830405101799964905e+09,1.79839045101799964911e+09);
INSERT INTO "visited" VALUES(9,1,X'E3E8596D93D0F2DBDC412676267F1782','http://course.example.edu/new','course.example.edu','stored',NULL,'link',4,'old',1,0,NULL,1,0,0.0,0,'stored','["","","a7cebe63722fc66a",86400.0,false,"a7cebe63722fc66ae43c46ed4a357b63","9fbfe851ea63",0]',NULL,NULL,1.7983040511069953442e+09,1.79839045110699534413e+09);
INSERT INTO "visited" VALUES(11,2,X'DF53793888BFCC8DD43084D451867A57','http://library.example.edu/','library.example.edu','stored',NULL,'seed',NULL,NULL,0,1000,NULL,1,0,0.0,0,'stored','["","","9510df3072d8b4a9",86400.0,true,"9510df3072d8b4a94c079fe693803d32","7f4cf2a60ba5",0]',NULL,NULL,1.7983040522259995937e+09,0.0);
INSERT INTO "visited" VALUES(12,2,X'0C106D4706F409F6C6F98137B66CDA80','http://library.example.edu/art','library.example.edu','stored',NULL,'link',11,'art',1,0,NULL,1,0,0.0,0,'stored','["","","bb6b495aa89b7f35",86400.0,false,"bb6b495aa89b7f35a4e6284c50796f12","db570997dd9b",0]',NULL,NULL,1.79830405233201384542e+09,1.79839045233201384548e+09);
INSERT INTO "visited" VALUES(13,2,X'A9C1E86A8A9A30B57BBF90FE932FC5E4','http://library.example.edu/law','library.example.edu','queued',NULL,'link',11,'law',1,0,NULL,0,0,0.0,0,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "visited" VALUES(14,2,X'169DDFC3C5E8858EBF91A874A2DBC239','http://library.example.edu/music','library.example.edu','queued',NULL,'link',11,'music',1,0,NULL,0,0,0.0,0,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "visited" VALUES(15,2,X'C0C14D2B5A9F90692DA44589C4539B70','http://library.example.edu/moved','library.example.edu','queued',NULL,'link',11,'moved',1,0,NULL,0,0,0.0,0,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "visited" VALUES(16,2,X'7E652CB69B8C21F09884B7D4131EACFC','http://library.example.edu/poetry','library.example.edu','queued',NULL,'link',11,'poetry',1,0,NULL,0,0,0.0,0,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "visited" VALUES(17,2,X'5AC31852654955437746B040D2E4C131','http://library.example.edu/reader.pdf','library.example.edu','stored',NULL,'link',11,'reader.pdf',1,10,NULL,1,0,0.0,0,'stored','["","","efa6333f535dfdfa",86400.0,false,"","",0]',NULL,NULL,1.79830405233201384542e+09,1.79839045233201384548e+09);
CREATE TABLE workers (
    token TEXT PRIMARY KEY,
    crawl_id BIGINT NOT NULL,
    machine TEXT NOT NULL,
    pid BIGINT NOT NULL,
    started_at DOUBLE PRECISION NOT NULL,
    alive_until DOUBLE PRECISION NOT NULL,
    ended INTEGER NOT NULL DEFAULT 0,
    tidy INTEGER NOT NULL DEFAULT 0,      -- 1: it left no orphan file, or they have been swept
    fetched BIGINT NOT NULL DEFAULT 0,
    stored BIGINT NOT NULL DEFAULT 0
, troubles TEXT);
INSERT INTO "workers" VALUES('d5500b',1,'machine',11548,1.79830405087098789212e+09,1.79830408111198425296e+09,1,1,9,7,NULL);
INSERT INTO "workers" VALUES('b5512d',2,'machine',11567,1.79830405219799733165e+09,1.79830408233599686618e+09,1,1,3,3,NULL);
CREATE INDEX fileinfo_first_content ON fileinfo (content_key) WHERE duplicate_of IS NULL;
CREATE INDEX fileinfo_first_bytes ON fileinfo (sha256) WHERE duplicate_of IS NULL;
CREATE INDEX fileinfo_duplicates ON fileinfo (duplicate_of) WHERE duplicate_of IS NOT NULL;
CREATE INDEX seeds_version ON seeds (crawl_id, version);
CREATE INDEX visited_open ON visited (crawl_id, priority, id) WHERE outcome = 'queued';
CREATE INDEX visited_hits ON visited (crawl_id, host, hits) WHERE hits > 0;
CREATE INDEX visited_rejected ON visited (crawl_id, host) WHERE role = 'rejected';
CREATE INDEX visited_redirects ON visited (target) WHERE target IS NOT NULL;
CREATE INDEX hosts_by_name ON hosts (host);
CREATE TRIGGER count_insert AFTER INSERT ON fileinfo BEGIN
    INSERT INTO counts VALUES (new.pagetype, 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER count_delete AFTER DELETE ON fileinfo BEGIN
    UPDATE counts SET n = n - 1 WHERE pagetype = old.pagetype;
END;
CREATE TRIGGER count_update AFTER UPDATE OF pagetype ON fileinfo BEGIN
    UPDATE counts SET n = n - 1 WHERE pagetype = old.pagetype;
    INSERT INTO counts VALUES (new.pagetype, 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER tally_insert AFTER INSERT ON visited BEGIN
    INSERT INTO tallies VALUES (new.crawl_id, new.outcome, new.host, 1)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER tally_delete AFTER DELETE ON visited BEGIN
    UPDATE tallies SET n = n - 1
    WHERE crawl_id = old.crawl_id AND outcome = old.outcome AND host = old.host;
END;
CREATE TRIGGER tally_update AFTER UPDATE OF outcome, host ON visited BEGIN
    UPDATE tallies SET n = n - 1
    WHERE crawl_id = old.crawl_id AND outcome = old.outcome AND host = old.host;
    INSERT INTO tallies VALUES (new.crawl_id, new.outcome, new.host, 1)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER search_delete AFTER DELETE ON fileinfo BEGIN
    DELETE FROM search_entries WHERE id = old.id;
END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('crawls',2);
INSERT INTO "sqlite_sequence" VALUES('visited',17);
INSERT INTO "sqlite_sequence" VALUES('fileinfo',10);
COMMIT;
