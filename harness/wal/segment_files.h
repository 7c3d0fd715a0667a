/*
 * The files. A system call is no barrier here, so an fsync is sure to cover a write only if the
 * library has ordered the two. They cannot show a torn write or an I/O error.
 */
void lp_WALWrite(lp_wal *log, uint64_t from, uint64_t upto)
{
    (void)log;
    for (unsigned u = 0; u < LOG_SIZE; u++) {
        if (from <= u && u < upto) {
            ORACLE(WriteWithinWritten, buffer[u] == RECORD, "a buffer was reused before its write");
            port_store(u + written, true);
            if (SYNC_METHOD == LP_OPEN_SYNC)
                port_store(u + synced, true);
        }
    }
}

void lp_WALSync(lp_wal *log, uint64_t segment)
{
    (void)log;
    for (unsigned u = 0; u < LOG_SIZE; u++)
        if (u - u % SEGMENT_SIZE == segment && !port_load(&synced[u]) && port_load(&written[u]))
            port_store(u + synced, true);
}
