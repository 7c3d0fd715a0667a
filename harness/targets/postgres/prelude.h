/* What comes before lwlock.c. */
#include "process.h"
