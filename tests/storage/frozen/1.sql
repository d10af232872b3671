BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'shopmem','m001_initial','2027-01-03 02:32:33.059444+00:00');
CREATE TABLE "counters" (
   "store" TEXT,
   "name" TEXT,
   "amount" INTEGER,
   "until" REAL,
   PRIMARY KEY ("store", "name")
);
INSERT INTO "counters" VALUES('manga','spent:47482',720,4102531200.0);
INSERT INTO "counters" VALUES('manga','spent:47482:b42e9a',720,4102531200.0);
CREATE TABLE "entries" (
   "seq" INTEGER PRIMARY KEY,
   "store" TEXT,
   "reference" TEXT,
   "at" REAL,
   "intent" TEXT,
   "outcome" TEXT,
   "hint" TEXT,
   "responder" TEXT,
   "latency_ms" INTEGER,
   "input_tokens" INTEGER,
   "output_tokens" INTEGER,
   "cost" INTEGER,
   "clicks" INTEGER,
   "cart_adds" INTEGER
);
INSERT INTO "entries" VALUES(1,'manga','VZG6-H1FT-9SZ6',4102488000.25,'search','matched','none','claude',0,500,20,60,0,0);
INSERT INTO "entries" VALUES(2,'manga','R173-XJ8T-3MT4',4102488180.25,'other','none','none','claude',0,500,20,60,0,0);
INSERT INTO "entries" VALUES(3,'manga','R173-XJ8T-3MT4',4102488240.25,'other','none','none','claude',0,500,20,60,0,0);
INSERT INTO "entries" VALUES(4,'manga','R173-XJ8T-3MT4',4102488300.25,'search','matched','none','claude',0,500,20,60,0,0);
INSERT INTO "entries" VALUES(5,'manga','R173-XJ8T-3MT4',4102488360.25,'other','none','offered','claude',0,500,20,60,1,0);
INSERT INTO "entries" VALUES(6,'manga','R173-XJ8T-3MT4',4102488420.25,'person','none','withheld','claude',0,500,20,60,0,0);
CREATE TABLE "notes" (
   "store" TEXT,
   "reference" TEXT,
   "name" TEXT,
   "body" TEXT,
   "since" REAL,
   "until" REAL,
   PRIMARY KEY ("store", "reference", "name")
);
INSERT INTO "notes" VALUES('manga','VZG6-H1FT-9SZ6','bookmark','',4102488000.25,NULL);
INSERT INTO "notes" VALUES('manga','R173-XJ8T-3MT4','fact:budget','{"key":"budget","value":"900 baht","said_at":4102488360.25,"since":4102488360.25,"until":4103093160.25,"doubted":false,"outdates":[[4102488180.25,"0aefad7a"]]}',NULL,4103093160.25);
INSERT INTO "notes" VALUES('manga','R173-XJ8T-3MT4','struck:4102488240.25','[[7,13]]',4102488240.25,NULL);
INSERT INTO "notes" VALUES('manga','R173-XJ8T-3MT4','bookmark','',4102488420.25,NULL);
INSERT INTO "notes" VALUES('manga','R173-XJ8T-3MT4','summary','{"text":"The shopper reads Frieren.","quotes":["I love ******."],"since":4102488180.25,"through":4102488300.25}',4102488180.25,NULL);
INSERT INTO "notes" VALUES('manga','R173-XJ8T-3MT4','vectors:4102488180.25','{"a-model":{"0badf00d":"AAEC"}}',4102488180.25,NULL);
CREATE TABLE "runs" (
   "seq" INTEGER PRIMARY KEY,
   "at" REAL,
   "report" TEXT
);
INSERT INTO "runs" VALUES(1,4102488000.25,'{"transcripts_expired":0,"subjects_expired":0,"sessions_expired":0,"conversations_anonymised":0,"notes_expired":0,"overdue":0,"overdue_seconds":0,"at":4102488000.25,"duration_ms":32,"stores":{}}');
INSERT INTO "runs" VALUES(2,4102488060.25,'{"transcripts_expired":0,"subjects_expired":0,"sessions_expired":0,"conversations_anonymised":0,"notes_expired":0,"overdue":0,"overdue_seconds":0,"at":4102488060.25,"duration_ms":19,"stores":{}}');
INSERT INTO "runs" VALUES(3,4102488420.25,'{"transcripts_expired":0,"subjects_expired":0,"sessions_expired":0,"conversations_anonymised":0,"notes_expired":0,"overdue":0,"overdue_seconds":0,"at":4102488420.25,"duration_ms":1,"stores":{}}');
CREATE TABLE "sessions" (
   "store" TEXT,
   "reference" TEXT,
   "token_hash" TEXT,
   "created_at" REAL,
   "brief_since" REAL,
   "subject" TEXT,
   "keep_facts" INTEGER,
   "revision" INTEGER,
   PRIMARY KEY ("store", "reference")
);
INSERT INTO "sessions" VALUES('manga','VZG6-H1FT-9SZ6','9bdf10a691a1cfda89d9ff66629d1609ab176cec9b6a3146a8929f28937a9fce',4102488000.25,NULL,'Pikachu Plush',0,0);
INSERT INTO "sessions" VALUES('manga','DZ6R-B89M-EMT0','4dbf46f88ba8e9544e549a40719a2e2ac4b40c4679be2583671a635cba42a774',4102488120.25,4102488120.25,NULL,0,0);
INSERT INTO "sessions" VALUES('manga','R173-XJ8T-3MT4','b8e167637d72483ae3f43ae488260f4742159ff7768b129e77d8f85f31865dce',4102488120.25,NULL,'ฟรีเรน',1,1);
CREATE TABLE "settings" (
   "store" TEXT,
   "name" TEXT,
   "value" BLOB,
   PRIMARY KEY ("store", "name")
);
INSERT INTO "settings" VALUES('','scrubbed_at',X'343130323438383030302E3235');
INSERT INTO "settings" VALUES('manga','first_seen',X'7801ABAE0500017500F9');
INSERT INTO "settings" VALUES('manga','clocks',X'7B227472616E736372697074223A7B226C656E677468223A38363430302C2273686F72746572223A5B5B343130323438383036302E32352C333630302E305D5D7D2C2273657373696F6E223A7B226C656E677468223A323539323030302C2273686F72746572223A5B5D7D2C22616E6F6E796D697365223A7B226C656E677468223A373737363030302C2273686F72746572223A5B5D7D7D');
INSERT INTO "settings" VALUES('','erased_at',X'343130323438383336302E3235');
CREATE TABLE "tallies" (
   "store" TEXT,
   "ledger" TEXT,
   "day" INTEGER,
   "name" TEXT,
   "amount" INTEGER,
   PRIMARY KEY ("store", "ledger", "day", "name")
);
INSERT INTO "tallies" VALUES('manga','totals',47482,'turns',6);
INSERT INTO "tallies" VALUES('manga','totals',47482,'conversations',2);
INSERT INTO "tallies" VALUES('manga','totals',47482,'outcome.matched',2);
INSERT INTO "tallies" VALUES('manga','totals',47482,'hint.none',4);
INSERT INTO "tallies" VALUES('manga','totals',47482,'responder.claude',6);
INSERT INTO "tallies" VALUES('manga','totals',47482,'input_tokens',6000);
INSERT INTO "tallies" VALUES('manga','totals',47482,'output_tokens',240);
INSERT INTO "tallies" VALUES('manga','totals',47482,'cost',720);
INSERT INTO "tallies" VALUES('manga','subjects',47482,'Pikachu Plush',1);
INSERT INTO "tallies" VALUES('manga','totals',47482,'outcome.none',4);
INSERT INTO "tallies" VALUES('manga','subjects',47482,'ฟรีเรน',1);
INSERT INTO "tallies" VALUES('manga','totals',47482,'hint.offered',1);
INSERT INTO "tallies" VALUES('manga','totals',47482,'clicks',1);
INSERT INTO "tallies" VALUES('manga','totals',47482,'hint.withheld',1);
CREATE TABLE "turns" (
   "seq" INTEGER PRIMARY KEY,
   "store" TEXT,
   "reference" TEXT,
   "id" TEXT,
   "said_at" REAL,
   "body" TEXT
);
INSERT INTO "turns" VALUES(1,'manga','VZG6-H1FT-9SZ6','turn-1',4102488000.25,'{"id":"turn-1","said_at":4102488000.25,"message":"Pikachu plush?","reply":"Noted.","language":"en","intent":"search","outcome":"matched","hint":"none","responder":"claude","query":{"words":"Pikachu Plush","refinements":[],"min_price":null,"max_price":null,"in_stock":false,"sort":"relevance","offset":0},"cards":["p1"],"suggestions":[],"links":[],"page":null}');
INSERT INTO "turns" VALUES(2,'manga','R173-XJ8T-3MT4','turn-2',4102488180.25,'{"id":"turn-2","said_at":4102488180.25,"message":"My budget is 500 baht.","reply":"Noted.","language":"en","intent":"other","outcome":"none","hint":"none","responder":"claude","query":null,"cards":[],"suggestions":["What do you sell?"],"links":[],"page":null}');
INSERT INTO "turns" VALUES(3,'manga','R173-XJ8T-3MT4','turn-3',4102488240.25,'{"id":"turn-3","said_at":4102488240.25,"message":"I love horror.","reply":"Noted.","language":"en","intent":"other","outcome":"none","hint":"none","responder":"claude","query":null,"cards":[],"suggestions":["What do you sell?"],"links":[],"page":null}');
INSERT INTO "turns" VALUES(4,'manga','R173-XJ8T-3MT4','turn-4',4102488300.25,'{"id":"turn-4","said_at":4102488300.25,"message":"มี ฟรีเรน vol 2 under 120.50 baht?","reply":"Noted.","language":"th","intent":"search","outcome":"matched","hint":"none","responder":"claude","query":{"words":"ฟรีเรน","refinements":["2"],"min_price":null,"max_price":"120.50","in_stock":false,"sort":"relevance","offset":0},"cards":["f2"],"suggestions":[],"links":[],"page":null}');
INSERT INTO "turns" VALUES(5,'manga','R173-XJ8T-3MT4','turn-5',4102488360.25,'{"id":"turn-5","said_at":4102488360.25,"message":"Actually my budget is 900 baht.","reply":"Noted.","language":"en","intent":"other","outcome":"none","hint":"offered","responder":"claude","query":null,"cards":[],"suggestions":["What do you sell?"],"links":[],"page":null}');
INSERT INTO "turns" VALUES(6,'manga','R173-XJ8T-3MT4','turn-6',4102488420.25,'{"id":"turn-6","said_at":4102488420.25,"message":"I want to talk to a human","reply":"Noted.","language":"en","intent":"person","outcome":"none","hint":"withheld","responder":"claude","query":null,"cards":[],"suggestions":[],"links":[{"label":"Contact us","url":"https://shop.example/contact"}],"page":null}');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX "idx_sessions_store_created_at"
    ON "sessions" ("store", "created_at");
CREATE INDEX "idx_sessions_store_brief_since"
    ON "sessions" ("store", "brief_since");
CREATE INDEX "idx_turns_store_reference"
    ON "turns" ("store", "reference");
CREATE INDEX "idx_turns_store_said_at"
    ON "turns" ("store", "said_at");
CREATE INDEX "idx_notes_store_since"
    ON "notes" ("store", "since");
CREATE INDEX "idx_notes_store_until"
    ON "notes" ("store", "until");
CREATE INDEX "idx_entries_store_reference"
    ON "entries" ("store", "reference");
CREATE INDEX "idx_entries_store_at"
    ON "entries" ("store", "at");
CREATE INDEX "idx_counters_store_until"
    ON "counters" ("store", "until");
CREATE INDEX "idx_runs_at"
    ON "runs" ("at");
COMMIT;
