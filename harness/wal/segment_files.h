/*
 * The files. A system call is no barrier here, so an fsync is sure to cover a write only if the
 * library has ordered the two. They cannot show a torn write or an I/O error.
 */
static void pg_pwrite(uint64_t from, uint64_t upto)
{
    for (unsigned u = 0; u < LOG_SIZE; u++) {
        if (from <= u && u < upto) {
            ORACLE(WriteWithinWritten, buffer[u] == RECORD, "a buffer was reused before its write");
            port_store(u + written, true);
            if (SYNC_METHOD == LP_OPEN_SYNC)
                port_store(u + synced, true);
        }
    }
}

static void pg_fsync(uint64_t segment)
{
    for (unsigned u = 0; u < LOG_SIZE; u++)
        if (u - u % SEGMENT_SIZE == segment && !port_load(&synced[u]) && port_load(&written[u]))
            port_store(u + synced, true);
}

/* In a spec, a system call is one step. */
#ifdef MODEL_BACKENDS
#define SYSTEM_CALL(call) (engine_choose(1), ENGINE_AT_ONCE(call))
#else
#define SYSTEM_CALL(call) call
#endif

void lp_WALWrite(lp_wal *log, uint64_t from, uint64_t upto)
{
    (void)log;
    SYSTEM_CALL(pg_pwrite(from, upto));
}

void lp_WALSync(lp_wal *log, uint64_t segment)
{
    (void)log;
#ifdef SYNCS_ARE_CHECKED
    ORACLE(ChecksItsArguments, segment < INSERTED, "a segment that does not exist is synced");
#endif
    SYSTEM_CALL(pg_fsync(segment));
}
