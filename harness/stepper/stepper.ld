/* Added to the linker's own script. See stepper.h. */
SECTIONS
{
    .stepper : ALIGN(64)
    {
        shared_start = .;
        shared-*.o(.data .data.rel .data.rel.local .bss)
        . = ALIGN(64);
        shared_end = .;
        private_start = .;
        private.o(.data .data.rel .data.rel.local .bss)
        . = ALIGN(8);
        private_end = .;
    }
}
INSERT AFTER .data;
