BEGIN TRANSACTION;
CREATE TABLE message_store (
	id INTEGER NOT NULL, 
	session_id TEXT, 
	message TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "message_store" VALUES(1,'ada','{"type": "system", "data": {"content": "Be kind", "additional_kwargs": {}, "type": "system"}}');
INSERT INTO "message_store" VALUES(2,'ada','{"type": "human", "data": {"content": "Gr\u00fc\u00dfe \ud83d\udc1d", "additional_kwargs": {"mood": "calm"}, "type": "human", "example": false}}');
INSERT INTO "message_store" VALUES(3,'ada','{"type": "ai", "data": {"content": "Two\n\"lines\"]", "additional_kwargs": {}, "type": "ai", "example": false}}');
INSERT INTO "message_store" VALUES(4,'ada','{"type": "chat", "data": {"content": "Fair", "additional_kwargs": {}, "type": "chat", "role": "judge"}}');
COMMIT;
