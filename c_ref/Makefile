# Builds one static library per lock: make -C c_ref, then link build/libNAME.a with -pthread.
OUT ?= build
CFLAGS ?= -O2
LOCKS := $(foreach folder,$(wildcard */),$(basename $(notdir $(wildcard $(folder)$(folder:/=).c))))
SOURCES := $(wildcard */*.[ch] include/*/*.h port/native/*.h)

all: $(LOCKS:%=$(OUT)/lib%.a)

$(OUT)/lib%.a: $(SOURCES)
	@mkdir -p $(OUT)
	$(CC) -std=c11 -Wall -Wextra -Wpedantic -fPIC $(CFLAGS) -Iinclude -Iport -Iport/native \
		-c $*/$*.c -o $(OUT)/$*.o
	$(AR) rcs $@ $(OUT)/$*.o

.PHONY: all
