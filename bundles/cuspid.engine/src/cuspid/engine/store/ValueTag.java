package cuspid.engine.store;

/** The type of the payload that follows in a stored value. The ordinals are stored: only append. */
enum ValueTag {
  NULL,
  BOOLEAN,
  BYTE,
  SHORT,
  CHAR,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  TEXT,
  PATH,
  ENUM,
  RECORD,
  LIST,
  SET,
  SORTED_SET,
  MAP,
  SORTED_MAP,
  OPTIONAL,
  OPTIONAL_INT,
  OPTIONAL_DOUBLE,
  OBJECTS,
  SMALL_ARRAY,
  LARGE_ARRAY,
  CODEC
}
