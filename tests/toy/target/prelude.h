#include "process.h"

#include "storage/toy.h"
