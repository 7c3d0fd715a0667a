/* A file that no check compiles. */
#include "storage/toy.h"

int toy_slots[TOY_SHARED_LIMIT];
