BEGIN TRANSACTION;
CREATE TABLE message_store (
	id INTEGER NOT NULL, 
	session_id TEXT, 
	message TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "message_store" VALUES(1,'ada','{"type": "system", "data": {"content": "Be kind", "additional_kwargs": {}, "response_metadata": {}, "type": "system", "name": null, "id": null}}');
INSERT INTO "message_store" VALUES(2,'ada','{"type": "human", "data": {"content": "Gr\u00fc\u00dfe \ud83d\udc1d", "additional_kwargs": {"mood": "calm"}, "response_metadata": {}, "type": "human", "name": null, "id": null, "example": false}}');
INSERT INTO "message_store" VALUES(3,'ada','{"type": "ai", "data": {"content": "Two\n\"lines\"]", "additional_kwargs": {}, "response_metadata": {}, "type": "ai", "name": null, "id": null, "example": false, "tool_calls": [], "invalid_tool_calls": [], "usage_metadata": null}}');
INSERT INTO "message_store" VALUES(4,'ada','{"type": "chat", "data": {"content": "Fair", "additional_kwargs": {}, "response_metadata": {}, "type": "chat", "name": null, "id": null, "role": "judge"}}');
COMMIT;
