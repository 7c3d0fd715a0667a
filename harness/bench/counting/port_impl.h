/* The native port, counting its read-modify-writes. */
#include "../../../c_ref/port/native/port_impl.h"
#include "../bench.h"

#undef NATIVE_ORDERED
#define NATIVE_ORDERED(order, operation)                                                           \
    (bench_updates++, native_fence_beside(order, 0), native_fence_beside(order, operation))
