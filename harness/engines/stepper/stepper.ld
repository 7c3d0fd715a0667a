/* Added to the linker's own script. See stepper.h. */
SECTIONS
{
    .stepper_constants : { shared-*.o(.data.rel.ro .data.rel.ro.*) private.o(.data.rel.ro .data.rel.ro.*) }
    .stepper : ALIGN(64)
    {
        shared_start = .;
        shared-*.o(.data .data.* .bss .bss.*)
        . = ALIGN(64);
        shared_end = .;
        private_start = .;
        private.o(.data .data.* .bss .bss.*)
        . = ALIGN(64);
        private_end = .;
    }
}
INSERT AFTER .data;
