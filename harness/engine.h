/*
 * What lies between a scenario and the engine that runs it: GenMC, CBMC or the stepper.
 *
 * A scenario is compiled with BACKENDS defined. The engine runs scenario_setup as backend 0, then
 * scenario_backend in every backend at once. If all return, it runs scenario_finish as backend 0.
 * If some are left waiting for what nobody will do, it runs scenario_stuck.
 */
#ifndef ENGINE_H
#define ENGINE_H

#include "port.h"

void scenario_setup(void);
void scenario_backend(int me);
void scenario_finish(void);
void scenario_stuck(void);

/* The backend that is running. */
int engine_me(void);

/* An oracle has the name of the spec's property that it stands for. */
#define ORACLE(property, condition, text)                                                          \
    ((condition) ? (void)0 : port_fail(ENGINE_STRING(property), text))
#define ENGINE_STRING(name) #name

/*
 * What an engine finds by itself needs a property's name too. These are the defaults.
 *
 * HANG_VIOLATES is for a setup or a finish that never ends, and a scenario may define it anew.
 * RACE_VIOLATES is for a data race on a variable whose name starts so, and a scenario may add such
 * lines, which the runner reads. A race on any other variable violates NoDataRace.
 */
#define HANG_VIOLATES "EndsFree"
#define RACE_VIOLATES(property, prefix)
RACE_VIOLATES(MutualExclusion, guarded_)

/*
 * engine_impl.h supplies these, which matter to the stepper alone:
 *
 *   engine_note(text)              puts a line in the trace
 *   engine_landmark(text)          the same; a trace that is cut short keeps the last of these
 *   engine_give_way()              lets others run; in a directed run, goes to the back of the line
 *   engine_give_way_after_write()  the same, once this backend has next changed an atomic word
 *
 * In scenario_setup and scenario_finish, engine_act_as(b) has what follows run as backend b. In
 * scenario_setup, engine_allocate(size, alignment) gives memory that all backends share. It holds
 * garbage, and to go outside it violates NoCrash. engine_exit() ends a backend, as if
 * scenario_backend had returned. CBMC lacks these three.
 *
 * A directed scenario may also use the rest of engines/stepper/engine_impl.h.
 */
#include "engine_impl.h"

/* For a stand-in. In a comparison with a spec, this is part of the step under way. */
#ifdef MODEL_BACKENDS
#define ENGINE_AT_ONCE(action) (engine_unbroken(1), (void)(action), engine_unbroken(-1))
#else
#define ENGINE_AT_ONCE(action) ((void)(action))
#endif

#endif
