# The processor of the DE1-SoC and the Zynq-7000: NEON, but neither VFPv4 nor a division instruction.
# Without -Wno-psabi, GCC notes each argument that it passed otherwise before version 7.1.
set(CORTEX_A9_FLAGS -mcpu=cortex-a9 -mfpu=neon -D_FILE_OFFSET_BITS=64 -Wno-psabi)
