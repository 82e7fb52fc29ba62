SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.getsum_doc(text DEFAULT NULL::text) RETURNS bigint
    LANGUAGE sql STABLE
    SET search_path TO '$user', 'public'
    AS $$ SELECT coalesce((SELECT n FROM counts WHERE pagetype = 'doc'), 0) $$;
CREATE FUNCTION public.getsum_pdf(text DEFAULT NULL::text) RETURNS bigint
    LANGUAGE sql STABLE
    SET search_path TO '$user', 'public'
    AS $$ SELECT coalesce((SELECT n FROM counts WHERE pagetype = 'pdf'), 0) $$;
CREATE FUNCTION public.getsum_ppt(text DEFAULT NULL::text) RETURNS bigint
    LANGUAGE sql STABLE
    SET search_path TO '$user', 'public'
    AS $$ SELECT coalesce((SELECT n FROM counts WHERE pagetype = 'ppt'), 0) $$;
CREATE FUNCTION public.getsum_quiz(text DEFAULT NULL::text) RETURNS bigint
    LANGUAGE sql STABLE
    SET search_path TO '$user', 'public'
    AS $$ SELECT coalesce((SELECT n FROM counts WHERE pagetype = 'quiz'), 0) $$;
CREATE FUNCTION public.getsum_webpage(text DEFAULT NULL::text) RETURNS bigint
    LANGUAGE sql STABLE
    SET search_path TO '$user', 'public'
    AS $$ SELECT coalesce((SELECT n FROM counts WHERE pagetype = 'webpage'), 0) $$;
CREATE FUNCTION public.keep_counts() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO '$user', 'public'
    AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO counts SELECT pagetype, sum(n) FROM (SELECT pagetype, 1 AS n FROM added) AS changes
        GROUP BY pagetype HAVING sum(n) <> 0
        ON CONFLICT (pagetype) DO UPDATE SET n = counts.n + excluded.n;
    ELSIF TG_OP = 'DELETE' THEN
        INSERT INTO counts SELECT pagetype, sum(n) FROM (SELECT pagetype, -1 AS n FROM removed) AS changes
        GROUP BY pagetype HAVING sum(n) <> 0
        ON CONFLICT (pagetype) DO UPDATE SET n = counts.n + excluded.n;
    ELSE
        INSERT INTO counts SELECT pagetype, sum(n) FROM (
            SELECT pagetype, 1 AS n FROM added
            UNION ALL SELECT pagetype, -1 AS n FROM removed
        ) AS changes
        GROUP BY pagetype HAVING sum(n) <> 0
        ON CONFLICT (pagetype) DO UPDATE SET n = counts.n + excluded.n;
    END IF;
    RETURN NULL;
END $$;
CREATE FUNCTION public.keep_tallies() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO '$user', 'public'
    AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO tallies SELECT crawl_id, outcome, host, sum(n) FROM (SELECT crawl_id, outcome, host, 1 AS n FROM added) AS changes
        GROUP BY crawl_id, outcome, host HAVING sum(n) <> 0
        ON CONFLICT (crawl_id, outcome, host) DO UPDATE SET n = tallies.n + excluded.n;
    ELSIF TG_OP = 'DELETE' THEN
        INSERT INTO tallies SELECT crawl_id, outcome, host, sum(n) FROM (SELECT crawl_id, outcome, host, -1 AS n FROM removed) AS changes
        GROUP BY crawl_id, outcome, host HAVING sum(n) <> 0
        ON CONFLICT (crawl_id, outcome, host) DO UPDATE SET n = tallies.n + excluded.n;
    ELSE
        INSERT INTO tallies SELECT crawl_id, outcome, host, sum(n) FROM (
            SELECT crawl_id, outcome, host, 1 AS n FROM added
            UNION ALL SELECT crawl_id, outcome, host, -1 AS n FROM removed
        ) AS changes
        GROUP BY crawl_id, outcome, host HAVING sum(n) <> 0
        ON CONFLICT (crawl_id, outcome, host) DO UPDATE SET n = tallies.n + excluded.n;
    END IF;
    RETURN NULL;
END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.collection (
    id text NOT NULL,
    format integer NOT NULL,
    store text,
    revision bigint DEFAULT 0 NOT NULL,
    graph bigint DEFAULT 0 NOT NULL,
    ranked bigint DEFAULT '-1'::integer NOT NULL,
    ranking bigint DEFAULT '-1'::integer NOT NULL,
    moved_to text
);
CREATE TABLE public.counts (
    pagetype text NOT NULL,
    n bigint NOT NULL
);
CREATE TABLE public.crawls (
    id bigint NOT NULL,
    name text NOT NULL,
    spider text NOT NULL,
    rules text NOT NULL,
    state text DEFAULT 'running'::text NOT NULL,
    epoch bigint DEFAULT 0 NOT NULL,
    seeds bigint DEFAULT 0 NOT NULL,
    passes integer DEFAULT 1 NOT NULL,
    opened_at double precision DEFAULT 0 NOT NULL,
    limit_left bigint
);
CREATE SEQUENCE public.crawls_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.crawls_id_seq OWNED BY public.crawls.id;
CREATE TABLE public.deletions (
    id bigint NOT NULL,
    url text NOT NULL,
    host text NOT NULL,
    pagetype text NOT NULL,
    fetched_at timestamp with time zone NOT NULL,
    gone_at timestamp with time zone NOT NULL,
    revision bigint NOT NULL
);
CREATE TABLE public.document_texts (
    id bigint NOT NULL,
    text bytea NOT NULL
);
CREATE TABLE public.fileinfo (
    id bigint NOT NULL,
    url text NOT NULL,
    myurl text GENERATED ALWAYS AS (url) STORED,
    key bytea NOT NULL,
    host text NOT NULL,
    pagetype text NOT NULL,
    title text NOT NULL,
    content_type text NOT NULL,
    size bigint NOT NULL,
    sha256 text NOT NULL,
    path text NOT NULL,
    last_modified timestamp with time zone,
    fetched_at timestamp with time zone NOT NULL,
    referrer text,
    anchor text,
    original_name text,
    encoding text,
    question jsonb,
    keywords jsonb,
    flag text,
    content_key bytea NOT NULL,
    duplicate_of bigint,
    gone_at timestamp with time zone,
    damaged integer DEFAULT 0 NOT NULL,
    pagerank double precision,
    revision bigint NOT NULL
)
WITH (fillfactor='85');
CREATE SEQUENCE public.fileinfo_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.fileinfo_id_seq OWNED BY public.fileinfo.id;
CREATE TABLE public.hosts (
    crawl_id bigint NOT NULL,
    host text NOT NULL,
    errors bigint DEFAULT 0 NOT NULL,
    refusals integer DEFAULT 0 NOT NULL,
    verdict text,
    verdict_until double precision DEFAULT 0 NOT NULL,
    detail text,
    rest_until double precision DEFAULT 0 NOT NULL
);
CREATE TABLE public.links (
    key bytea NOT NULL,
    url text NOT NULL,
    redirect integer NOT NULL,
    targets bytea NOT NULL
);
CREATE TABLE public.ranks (
    part integer NOT NULL,
    nodes bytea NOT NULL
);
CREATE TABLE public.robots (
    origin text NOT NULL,
    status integer,
    body bytea,
    fetched_at double precision DEFAULT 0 NOT NULL,
    fetcher text,
    trouble text,
    failing_since double precision,
    retry_at double precision DEFAULT 0 NOT NULL,
    given_up integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.search_entries (
    id bigint NOT NULL,
    revision bigint NOT NULL,
    weights bytea NOT NULL,
    terms tsvector NOT NULL
);
CREATE TABLE public.search_state (
    revision bigint NOT NULL,
    written bigint NOT NULL
);
CREATE TABLE public.seeds (
    crawl_id bigint NOT NULL,
    key bytea NOT NULL,
    url text NOT NULL,
    kind text NOT NULL,
    scope text NOT NULL,
    version bigint NOT NULL
);
CREATE TABLE public.soft_404s (
    host text NOT NULL,
    likeness text NOT NULL
);
CREATE TABLE public.tallies (
    crawl_id bigint NOT NULL,
    outcome text NOT NULL,
    host text NOT NULL,
    n bigint NOT NULL
);
CREATE TABLE public.visited (
    id bigint NOT NULL,
    crawl_id bigint NOT NULL,
    key bytea NOT NULL,
    url text NOT NULL,
    host text NOT NULL,
    outcome text NOT NULL,
    detail text,
    role text NOT NULL,
    parent_id bigint,
    anchor text,
    depth integer DEFAULT 0 NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data text,
    generation integer DEFAULT 0 NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    not_before double precision DEFAULT 0 NOT NULL,
    hits bigint DEFAULT 0 NOT NULL,
    previous text,
    memory text,
    target bytea,
    lastmod double precision,
    checked_at double precision,
    due_at double precision
);
CREATE SEQUENCE public.visited_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.visited_id_seq OWNED BY public.visited.id;
CREATE TABLE public.workers (
    token text NOT NULL,
    crawl_id bigint NOT NULL,
    machine text NOT NULL,
    pid bigint NOT NULL,
    started_at double precision NOT NULL,
    alive_until double precision NOT NULL,
    ended integer DEFAULT 0 NOT NULL,
    tidy integer DEFAULT 0 NOT NULL,
    fetched bigint DEFAULT 0 NOT NULL,
    stored bigint DEFAULT 0 NOT NULL,
    troubles text
);
ALTER TABLE ONLY public.crawls ALTER COLUMN id SET DEFAULT nextval('public.crawls_id_seq'::regclass);
ALTER TABLE ONLY public.fileinfo ALTER COLUMN id SET DEFAULT nextval('public.fileinfo_id_seq'::regclass);
ALTER TABLE ONLY public.visited ALTER COLUMN id SET DEFAULT nextval('public.visited_id_seq'::regclass);
INSERT INTO public.collection VALUES ('8c1ba8056c72480585d551b1f651c4f3', 7, '/collection/home/files', 10, 5, -1, -1, NULL);
INSERT INTO public.counts VALUES ('quiz', 1);
INSERT INTO public.counts VALUES ('doc', 1);
INSERT INTO public.counts VALUES ('pdf', 2);
INSERT INTO public.counts VALUES ('webpage', 6);
INSERT INTO public.crawls VALUES (1, 'finished', 'combined', '{"types": ["webpage", "quiz", "pdf", "doc", "ppt"], "skip": ["3gp", "7z", "aac", "apk", "avi", "avif", "bin", "bmp", "bz2", "css", "csv", "deb", "dll", "dmg", "doc", "docm", "docx", "dot", "dotx", "dps", "dvi", "eot", "eps", "epub", "exe", "flac", "flv", "gif", "gz", "heic", "ico", "iso", "jar", "jpeg", "jpg", "js", "m4a", "m4v", "mjs", "mkv", "mobi", "mov", "mp3", "mp4", "mpeg", "mpg", "msi", "odp", "ods", "odt", "ogg", "ogv", "otf", "pdf", "png", "pps", "ppsx", "ppt", "pptm", "pptx", "ps", "psd", "rar", "rm", "rmvb", "rpm", "rtf", "so", "svg", "swf", "tar", "tgz", "tif", "tiff", "torrent", "ttf", "war", "wav", "webm", "webp", "whl", "wma", "wmv", "woff", "woff2", "wps", "xls", "xlsx", "xz", "zip", "zst"], "scope": "", "offsite": "documents", "depth": null, "keywords": [], "exclude": [], "min_hits": 1, "sites": [], "tags": []}', 'running', 0, 1, 1, 1798304053.817115, NULL);
INSERT INTO public.crawls VALUES (2, 'unfinished', 'combined', '{"types": ["webpage", "quiz", "pdf", "doc", "ppt"], "skip": ["3gp", "7z", "aac", "apk", "avi", "avif", "bin", "bmp", "bz2", "css", "csv", "deb", "dll", "dmg", "doc", "docm", "docx", "dot", "dotx", "dps", "dvi", "eot", "eps", "epub", "exe", "flac", "flv", "gif", "gz", "heic", "ico", "iso", "jar", "jpeg", "jpg", "js", "m4a", "m4v", "mjs", "mkv", "mobi", "mov", "mp3", "mp4", "mpeg", "mpg", "msi", "odp", "ods", "odt", "ogg", "ogv", "otf", "pdf", "png", "pps", "ppsx", "ppt", "pptm", "pptx", "ps", "psd", "rar", "rm", "rmvb", "rpm", "rtf", "so", "svg", "swf", "tar", "tgz", "tif", "tiff", "torrent", "ttf", "war", "wav", "webm", "webp", "whl", "wma", "wmv", "woff", "woff2", "wps", "xls", "xlsx", "xz", "zip", "zst"], "scope": "", "offsite": "documents", "depth": null, "keywords": [], "exclude": [], "min_hits": 1, "sites": [], "tags": []}', 'running', 0, 1, 1, 1798304055.351719, 0);
INSERT INTO public.document_texts VALUES (5, '\x78010b4f4dcd5630e27a36a7e1e986fee753e63feb98f06cc144007a2b0c3e');
INSERT INTO public.document_texts VALUES (7, '\x78010b4f4dcd5630e47a3a7bdf8b75bb1412f352148a33f28b4a528b4b140a124b328a01e3cc0da5');
INSERT INTO public.document_texts VALUES (10, '\x78010b4f4dcd5630e47a3a7bdf8b75bb1412f352148a33f28b4a528b4b140a124b328a01e3cc0da5');
INSERT INTO public.fileinfo VALUES (1, 'http://course.example.edu/', DEFAULT, '\x9400b58378e8208c7b23af16ed8c9364', 'course.example.edu', 'webpage', 'a course', 'text/html', 230, '5e7a4ef62c8c4008ae860b9fb83f1d1f776aa2834d8f660ebc95dc9c112460de', 'webpage/course.example.edu/cc/index-cc7b77000000.html', NULL, '2026-12-26 16:54:13.868101+00', NULL, NULL, NULL, 'utf-8', NULL, NULL, NULL, '\xc02a5260bf30bcffbb0bf3d49f6bdbe8', NULL, NULL, 0, NULL, 1);
INSERT INTO public.fileinfo VALUES (2, 'http://course.example.edu/notes', DEFAULT, '\xa06212896b0167e24ad9c79ef265fbe6', 'course.example.edu', 'webpage', 'Graphs & trees', 'text/html', 473, '639ebe3d7591e18e54f8cdc6d0b229ab5a74aeb3038c2d4065a6fbc27606cb89', 'webpage/course.example.edu/cc/notes-cc7b77000001.html', NULL, '2026-12-26 16:54:14.002617+00', 'http://course.example.edu/', 'notes', NULL, 'utf-8', NULL, NULL, NULL, '\x7a8148213e69d0bd159f1e6b1991e151', NULL, NULL, 0, NULL, 2);
INSERT INTO public.fileinfo VALUES (3, 'http://course.example.edu/gbk', DEFAULT, '\x4c067310cb4b9edbff83bcb81b413fc1', 'course.example.edu', 'webpage', '图论', 'text/html', 63, 'a33b4d28bce59001e75cdab0a4b4d579cac4f03cb97137e0a33d42630beabc8b', 'webpage/course.example.edu/cc/gbk-cc7b77000004.html', NULL, '2026-12-26 16:54:14.002617+00', 'http://course.example.edu/', 'gbk', NULL, 'gb18030', NULL, NULL, NULL, '\x7e2e2ea21fe5ab7978d7401a8b659bc1', NULL, NULL, 0, NULL, 3);
INSERT INTO public.fileinfo VALUES (4, 'http://course.example.edu/q', DEFAULT, '\xf307fb802a5755762d3e1acce5d2da6c', 'course.example.edu', 'quiz', 'BFS?', 'text/html', 252, 'bf98ec391bbb4bf2c8f32e7ef14fc53689b72400cd824cb826a7eb5bae883d3f', 'quiz/course.example.edu/cc/q-cc7b77000005.html', NULL, '2026-12-26 16:54:14.002617+00', 'http://course.example.edu/', 'q', NULL, 'utf-8', '{"tags": [], "text": "How?", "title": "BFS?", "votes": null, "author": null, "solved": true, "answers": [{"url": null, "text": "Use a queue.", "votes": null, "author": null, "license": null, "accepted": true, "author_url": null}], "license": null, "author_url": null}', NULL, NULL, '\xa1c74e076da65cccf362837b62fd2843', NULL, NULL, 0, NULL, 4);
INSERT INTO public.fileinfo VALUES (5, 'http://course.example.edu/week2.docx', DEFAULT, '\xcc4feb3d96d117a30d2477b5ccc1619b', 'course.example.edu', 'doc', 'Week 2', 'application/vnd.openxmlformats-officedocument.wordprocessingml.document', 1568, '64eed441e8d145b178489d7dc0266d6cfda8797da4b703a7847db763ef2f7332', 'doc/course.example.edu/cc/week2-cc7b77000006.docx', NULL, '2026-12-26 16:54:14.002617+00', 'http://course.example.edu/', 'week2.docx', 'week2.docx', NULL, NULL, NULL, NULL, '\x4e76235530df4bfd8327bf51c035d5e5', NULL, NULL, 0, NULL, 5);
INSERT INTO public.fileinfo VALUES (6, 'http://course.example.edu/new', DEFAULT, '\xe3e8596d93d0f2dbdc412676267f1782', 'course.example.edu', 'webpage', 'moving', 'text/html', 45, 'ca66a5782b76177e410dc8223d240ed28deb9fcf4f622e2bf9171a03233a8080', 'webpage/course.example.edu/cc/new-cc7b77000007.html', NULL, '2026-12-26 16:54:14.071233+00', 'http://course.example.edu/old', 'old', NULL, 'utf-8', NULL, NULL, NULL, '\x4438be409db0cf3df123aecdc0ff23e5', NULL, NULL, 0, NULL, 6);
INSERT INTO public.fileinfo VALUES (7, 'http://course.example.edu/week1.pdf', DEFAULT, '\x92e9799dc76f3c8ffdde00619d822e44', 'course.example.edu', 'pdf', 'Week 1', 'application/pdf', 1196, 'efa6333f535dfdfa4e859a4b752d64450c6c00fef29ebe03e16423f43b93fc7c', 'pdf/course.example.edu/cc/week1-cc7b77000008.pdf', NULL, '2026-12-26 16:54:14.071233+00', 'http://course.example.edu/', 'week1.pdf', 'week1.pdf', NULL, NULL, NULL, NULL, '\xca3d6eac37657d047a66f4c12a167e83', NULL, NULL, 0, NULL, 7);
INSERT INTO public.fileinfo VALUES (8, 'http://library.example.edu/', DEFAULT, '\xdf53793888bfcc8dd43084d451867a57', 'library.example.edu', 'webpage', 'a library', 'text/html', 210, '20e4d401fadd5bd443c3644e8c374de3c7888dd82a65a74a49257933f1ca4d1c', 'webpage/library.example.edu/2e/index-2ebe7a000000.html', NULL, '2026-12-26 16:54:15.400269+00', NULL, NULL, NULL, 'utf-8', NULL, NULL, NULL, '\x78d2df32f07bed626709fe1a1d3fd8a6', NULL, NULL, 0, NULL, 8);
INSERT INTO public.fileinfo VALUES (9, 'http://library.example.edu/art', DEFAULT, '\x0c106d4706f409f6c6f98137b66cda80', 'library.example.edu', 'webpage', 'art', 'text/html', 39, '8ec8bd2d79b3f30964ea9c18b7daa9fa7b8701ba85e72bb6186c5c84c0d27915', 'webpage/library.example.edu/2e/art-2ebe7a000002.html', NULL, '2026-12-26 16:54:15.513102+00', 'http://library.example.edu/', 'art', NULL, 'utf-8', NULL, NULL, NULL, '\x52afadf725b5e6d11a508070d4953415', NULL, NULL, 0, NULL, 9);
INSERT INTO public.fileinfo VALUES (10, 'http://library.example.edu/reader.pdf', DEFAULT, '\x5ac31852654955437746b040d2e4c131', 'library.example.edu', 'pdf', 'Week 1', 'application/pdf', 1196, 'efa6333f535dfdfa4e859a4b752d64450c6c00fef29ebe03e16423f43b93fc7c', 'pdf/library.example.edu/2e/reader-2ebe7a000003.pdf', NULL, '2026-12-26 16:54:15.513102+00', 'http://library.example.edu/', 'reader.pdf', 'reader.pdf', NULL, NULL, NULL, NULL, '\xca3d6eac37657d047a66f4c12a167e83', 7, NULL, 0, NULL, 10);
INSERT INTO public.links VALUES ('\x9400b58378e8208c7b23af16ed8c9364', 'http://course.example.edu/', 0, '\xa06212896b0167e24c067310cb4b9edb33fb1c290e3f401cf307fb802a57557692e9799dc76f3c8fcc4feb3d96d117a36718f6e0f78f71b2');
INSERT INTO public.links VALUES ('\x33fb1c290e3f401c3bc0014dab54edc9', 'http://course.example.edu/old', 1, '\xe3e8596d93d0f2db');
INSERT INTO public.links VALUES ('\xa06212896b0167e24ad9c79ef265fbe6', 'http://course.example.edu/notes', 0, '\x9400b58378e8208c');
INSERT INTO public.links VALUES ('\x4c067310cb4b9edbff83bcb81b413fc1', 'http://course.example.edu/gbk', 0, '\x');
INSERT INTO public.links VALUES ('\xf307fb802a5755762d3e1acce5d2da6c', 'http://course.example.edu/q', 0, '\x');
INSERT INTO public.links VALUES ('\xcc4feb3d96d117a30d2477b5ccc1619b', 'http://course.example.edu/week2.docx', 0, '\x');
INSERT INTO public.links VALUES ('\xe3e8596d93d0f2dbdc412676267f1782', 'http://course.example.edu/new', 0, '\x');
INSERT INTO public.links VALUES ('\x92e9799dc76f3c8ffdde00619d822e44', 'http://course.example.edu/week1.pdf', 0, '\x');
INSERT INTO public.links VALUES ('\xdf53793888bfcc8dd43084d451867a57', 'http://library.example.edu/', 0, '\x0c106d4706f409f6a9c1e86a8a9a30b5169ddfc3c5e8858ec0c14d2b5a9f90697e652cb69b8c21f05ac3185265495543');
INSERT INTO public.links VALUES ('\x0c106d4706f409f6c6f98137b66cda80', 'http://library.example.edu/art', 0, '\x');
INSERT INTO public.links VALUES ('\x5ac31852654955437746b040d2e4c131', 'http://library.example.edu/reader.pdf', 0, '\x');
INSERT INTO public.robots VALUES ('http://course.example.edu', 404, '\x3c7469746c653e4e6f7420666f756e643c2f7469746c653e', 1798304053.850711, NULL, NULL, NULL, 0, 0);
INSERT INTO public.robots VALUES ('http://library.example.edu', 404, '\x3c7469746c653e4e6f7420666f756e643c2f7469746c653e', 1798304055.383301, NULL, NULL, NULL, 0, 0);
INSERT INTO public.search_state VALUES (0, 0);
INSERT INTO public.seeds VALUES (1, '\x9400b58378e8208c7b23af16ed8c9364', 'http://course.example.edu/', 'given', 'host', 1);
INSERT INTO public.seeds VALUES (2, '\xdf53793888bfcc8dd43084d451867a57', 'http://library.example.edu/', 'given', 'host', 1);
INSERT INTO public.tallies VALUES (1, 'http_error', 'course.example.edu', 1);
INSERT INTO public.tallies VALUES (1, 'redirected', 'course.example.edu', 1);
INSERT INTO public.tallies VALUES (1, 'queued', 'course.example.edu', 0);
INSERT INTO public.tallies VALUES (1, 'stored', 'course.example.edu', 7);
INSERT INTO public.tallies VALUES (2, 'queued', 'library.example.edu', 4);
INSERT INTO public.tallies VALUES (2, 'stored', 'library.example.edu', 3);
INSERT INTO public.visited VALUES (1, 1, '\x9400b58378e8208c7b23af16ed8c9364', 'http://course.example.edu/', 'course.example.edu', 'stored', NULL, 'seed', NULL, NULL, 0, 1000, NULL, 1, 0, 0, 0, 'stored', '["","","1a838ede386a5510",86400.0,true,"1a838ede386a55106b0640a499491f99","3876d13037fc",0]', NULL, NULL, 1798304053.868101, 0);
INSERT INTO public.visited VALUES (2, 1, '\xa06212896b0167e24ad9c79ef265fbe6', 'http://course.example.edu/notes', 'course.example.edu', 'stored', NULL, 'link', 1, 'notes', 1, 20, NULL, 1, 0, 0, 0, 'stored', '["","","6a139f16ccc504ed",86400.0,false,"6a139f16ccc504ed9eaa1095379c6a95","2dc6cee65eba",0]', NULL, NULL, 1798304054.002617, 1798390454.002617);
INSERT INTO public.visited VALUES (3, 1, '\x4c067310cb4b9edbff83bcb81b413fc1', 'http://course.example.edu/gbk', 'course.example.edu', 'stored', NULL, 'link', 1, 'gbk', 1, 0, NULL, 1, 0, 0, 0, 'stored', '["","","9886543b0c66dc3e",86400.0,false,"9886543b0c66dc3e59c5465555b8cf5e","16419fa07c20",0]', NULL, NULL, 1798304054.002617, 1798390454.002617);
INSERT INTO public.visited VALUES (4, 1, '\x33fb1c290e3f401c3bc0014dab54edc9', 'http://course.example.edu/old', 'course.example.edu', 'redirected', 'to http://course.example.edu/new', 'link', 1, 'old', 1, 0, NULL, 1, 0, 0, 0, NULL, '["","","",86400.0,false,"","",0]', '\xe3e8596d93d0f2dbdc412676267f1782', NULL, 1798304054.002617, 1798390454.002617);
INSERT INTO public.visited VALUES (5, 1, '\xf307fb802a5755762d3e1acce5d2da6c', 'http://course.example.edu/q', 'course.example.edu', 'stored', NULL, 'link', 1, 'q', 1, 0, NULL, 1, 0, 0, 0, 'stored', '["","","5c296b6f6e5fbb35",86400.0,false,"5c296b6f6e5fbb353d5b56fb48cd879b","290f87d7e7b5",0]', NULL, NULL, 1798304054.002617, 1798390454.002617);
INSERT INTO public.visited VALUES (7, 1, '\xcc4feb3d96d117a30d2477b5ccc1619b', 'http://course.example.edu/week2.docx', 'course.example.edu', 'stored', NULL, 'link', 1, 'week2.docx', 1, 10, NULL, 1, 0, 0, 0, 'stored', '["","","64eed441e8d145b1",86400.0,false,"","",0]', NULL, NULL, 1798304054.002617, 1798390454.002617);
INSERT INTO public.visited VALUES (8, 1, '\x6718f6e0f78f71b2973ca8dd3ef38529', 'http://course.example.edu/lost', 'course.example.edu', 'http_error', 'status 404 Not Found', 'link', 1, 'lost', 1, 0, NULL, 1, 0, 0, 0, NULL, '["","","",86400.0,false,"","",0]', NULL, NULL, 1798304054.002617, 1798390454.002617);
INSERT INTO public.visited VALUES (6, 1, '\x92e9799dc76f3c8ffdde00619d822e44', 'http://course.example.edu/week1.pdf', 'course.example.edu', 'stored', NULL, 'link', 1, 'week1.pdf', 1, 10, NULL, 1, 0, 0, 0, 'stored', '["","","efa6333f535dfdfa",86400.0,false,"","",0]', NULL, NULL, 1798304054.071233, 1798390454.071233);
INSERT INTO public.visited VALUES (9, 1, '\xe3e8596d93d0f2dbdc412676267f1782', 'http://course.example.edu/new', 'course.example.edu', 'stored', NULL, 'link', 4, 'old', 1, 0, NULL, 1, 0, 0, 0, 'stored', '["","","a7cebe63722fc66a",86400.0,false,"a7cebe63722fc66ae43c46ed4a357b63","9fbfe851ea63",0]', NULL, NULL, 1798304054.071233, 1798390454.071233);
INSERT INTO public.visited VALUES (11, 2, '\xdf53793888bfcc8dd43084d451867a57', 'http://library.example.edu/', 'library.example.edu', 'stored', NULL, 'seed', NULL, NULL, 0, 1000, NULL, 1, 0, 0, 0, 'stored', '["","","9510df3072d8b4a9",86400.0,true,"9510df3072d8b4a94c079fe693803d32","7f4cf2a60ba5",0]', NULL, NULL, 1798304055.400269, 0);
INSERT INTO public.visited VALUES (13, 2, '\xa9c1e86a8a9a30b57bbf90fe932fc5e4', 'http://library.example.edu/law', 'library.example.edu', 'queued', NULL, 'link', 11, 'law', 1, 0, NULL, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.visited VALUES (14, 2, '\x169ddfc3c5e8858ebf91a874a2dbc239', 'http://library.example.edu/music', 'library.example.edu', 'queued', NULL, 'link', 11, 'music', 1, 0, NULL, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.visited VALUES (15, 2, '\xc0c14d2b5a9f90692da44589c4539b70', 'http://library.example.edu/moved', 'library.example.edu', 'queued', NULL, 'link', 11, 'moved', 1, 0, NULL, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.visited VALUES (16, 2, '\x7e652cb69b8c21f09884b7d4131eacfc', 'http://library.example.edu/poetry', 'library.example.edu', 'queued', NULL, 'link', 11, 'poetry', 1, 0, NULL, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.visited VALUES (12, 2, '\x0c106d4706f409f6c6f98137b66cda80', 'http://library.example.edu/art', 'library.example.edu', 'stored', NULL, 'link', 11, 'art', 1, 0, NULL, 1, 0, 0, 0, 'stored', '["","","bb6b495aa89b7f35",86400.0,false,"bb6b495aa89b7f35a4e6284c50796f12","db570997dd9b",0]', NULL, NULL, 1798304055.513102, 1798390455.513102);
INSERT INTO public.visited VALUES (17, 2, '\x5ac31852654955437746b040d2e4c131', 'http://library.example.edu/reader.pdf', 'library.example.edu', 'stored', NULL, 'link', 11, 'reader.pdf', 1, 10, NULL, 1, 0, 0, 0, 'stored', '["","","efa6333f535dfdfa",86400.0,false,"","",0]', NULL, NULL, 1798304055.513102, 1798390455.513102);
INSERT INTO public.workers VALUES ('cc7b77', 1, 'machine', 11609, 1798304053.821421, 1798304084.086263, 1, 1, 9, 7, NULL);
INSERT INTO public.workers VALUES ('2ebe7a', 2, 'machine', 11632, 1798304055.356673, 1798304085.520349, 1, 1, 3, 3, NULL);
SELECT pg_catalog.setval('public.crawls_id_seq', 2, true);
SELECT pg_catalog.setval('public.fileinfo_id_seq', 10, true);
SELECT pg_catalog.setval('public.visited_id_seq', 17, true);
ALTER TABLE ONLY public.counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (pagetype);
ALTER TABLE ONLY public.crawls
    ADD CONSTRAINT crawls_name_key UNIQUE (name);
ALTER TABLE ONLY public.crawls
    ADD CONSTRAINT crawls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deletions
    ADD CONSTRAINT deletions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deletions
    ADD CONSTRAINT deletions_revision_key UNIQUE (revision);
ALTER TABLE ONLY public.document_texts
    ADD CONSTRAINT document_texts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.fileinfo
    ADD CONSTRAINT fileinfo_key_key UNIQUE (key);
ALTER TABLE ONLY public.fileinfo
    ADD CONSTRAINT fileinfo_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.fileinfo
    ADD CONSTRAINT fileinfo_revision_key UNIQUE (revision);
ALTER TABLE ONLY public.fileinfo
    ADD CONSTRAINT fileinfo_url_key UNIQUE (url);
ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (crawl_id, host);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.ranks
    ADD CONSTRAINT ranks_pkey PRIMARY KEY (part);
ALTER TABLE ONLY public.robots
    ADD CONSTRAINT robots_pkey PRIMARY KEY (origin);
ALTER TABLE ONLY public.search_entries
    ADD CONSTRAINT search_entries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.seeds
    ADD CONSTRAINT seeds_pkey PRIMARY KEY (crawl_id, key);
ALTER TABLE ONLY public.soft_404s
    ADD CONSTRAINT soft_404s_pkey PRIMARY KEY (host, likeness);
ALTER TABLE ONLY public.tallies
    ADD CONSTRAINT tallies_pkey PRIMARY KEY (crawl_id, outcome, host);
ALTER TABLE ONLY public.visited
    ADD CONSTRAINT visited_key_crawl_id_key UNIQUE (key, crawl_id);
ALTER TABLE ONLY public.visited
    ADD CONSTRAINT visited_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (token);
CREATE INDEX fileinfo_duplicates ON public.fileinfo USING btree (duplicate_of) WHERE (duplicate_of IS NOT NULL);
CREATE INDEX fileinfo_first_bytes ON public.fileinfo USING btree (sha256) WHERE (duplicate_of IS NULL);
CREATE INDEX fileinfo_first_content ON public.fileinfo USING btree (content_key) WHERE (duplicate_of IS NULL);
CREATE INDEX hosts_by_name ON public.hosts USING btree (host);
CREATE INDEX search_index ON public.search_entries USING gin (terms);
CREATE INDEX seeds_version ON public.seeds USING btree (crawl_id, version);
CREATE INDEX visited_hits ON public.visited USING btree (crawl_id, host, hits) WHERE (hits > 0);
CREATE INDEX visited_open ON public.visited USING btree (crawl_id, priority, id) WHERE (outcome = 'queued'::text);
CREATE INDEX visited_redirects ON public.visited USING btree (target) WHERE (target IS NOT NULL);
CREATE INDEX visited_rejected ON public.visited USING btree (crawl_id, host) WHERE (role = 'rejected'::text);
CREATE TRIGGER keep_counts_delete AFTER DELETE ON public.fileinfo REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION public.keep_counts();
CREATE TRIGGER keep_counts_insert AFTER INSERT ON public.fileinfo REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION public.keep_counts();
CREATE TRIGGER keep_counts_update AFTER UPDATE ON public.fileinfo REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION public.keep_counts();
CREATE TRIGGER keep_tallies_delete AFTER DELETE ON public.visited REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION public.keep_tallies();
CREATE TRIGGER keep_tallies_insert AFTER INSERT ON public.visited REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION public.keep_tallies();
CREATE TRIGGER keep_tallies_update AFTER UPDATE ON public.visited REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION public.keep_tallies();
ALTER TABLE ONLY public.search_entries
    ADD CONSTRAINT search_entries_id_fkey FOREIGN KEY (id) REFERENCES public.fileinfo(id) ON DELETE CASCADE;
