/* What the views share. */
#include "subject.h"

#include <stdio.h>
#undef snprintf /* PostgreSQL has its own */

#define SHOW_FLAG(word, name, flag) engine_show("word." #name "=%d", ((word) & (flag)) != 0)

/* Any number that is no backend's ends the list. One with a cycle shows as too long. */
static inline void show_list(bool locked, int head, const int *next, const bool *picked)
{
    char names[8 * BACKENDS + 1] = " ", *end = names;

    for (int who = head, shown = 0; who >= 0 && who < BACKENDS && shown < BACKENDS; shown++) {
        end += snprintf(end, 8, " b%d", who);
        who = next[who];
    }
    engine_show(locked ? "queue=locked" : "queue=[%s]", names + 1);
    for (int b = 0; b < MODEL_BACKENDS; b++)
        engine_show("picked.b%d=%d", b, !locked && picked[b]);
}
