#include <stddef.h>

/* GenMC tries every schedule unasked. */
#define engine_note(text) ((void)0)
#define engine_landmark(text) ((void)0)
#define engine_unbroken(change) ((void)0)
#define engine_count_takes() ((void)0)
#define engine_give_way() ((void)0)
#define engine_give_way_after_write() ((void)0)

void engine_act_as(int b);
void engine_exit(void);
void *engine_allocate(size_t size, size_t alignment);
