/* Sends TensorFlow's calls of NVIDIA's libraries to the no-op GPU, in this process only.
 *
 * TensorFlow holds a function for each call: a stub that opens the library, or the real one where cudart or NCCL is
 * linked in. Each is overwritten with a jump. So the environment's own libraries are still found and loaded as usual. */
#define _GNU_SOURCE
#include <ctype.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int succeed(void) { return 0; }

static int is_nvidias(const char *name) {
    static const char *starts[] = {"cu", "cuda", "__cuda", "cublas", "cudnn", "cusolver", "cusparse", "nccl"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        size_t length = strlen(starts[i]);
        if (!strncmp(name, starts[i], length) && isupper(name[length])) return !strchr(name, '.');
    }
    return 0;
}

/* tf.Assert, whose condition comes from a kernel. */
static int is_assertion(const char *name) {
    return !strcmp(name, "_ZN10tensorflow8AssertOp7ComputeEPNS_15OpKernelContextE");
}

/* cuInit is running, and the real libraries answer the others with no GPU. */
static int stays(const char *name) {
    static const char *names[] = {"cuInit", "cudnnGetVersion", "cudnnGetCudartVersion", "cudnnGetProperty",
                                  "cudnnGetErrorString", "cublasGetProperty", "cusolverGetProperty",
                                  "cusparseGetProperty", "ncclGetVersion"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (!strcmp(name, names[i])) return 1;
    return 0;
}

static void write_jump(unsigned char *from, void *to) {
    unsigned char code[12] = {0x48, 0xb8, [10] = 0xff, 0xe0}; /* mov rax, to; jmp rax */
    memcpy(code + 2, &to, sizeof to);
    mprotect((void *)((uintptr_t)from & ~4095ul), 8192, PROT_READ | PROT_WRITE | PROT_EXEC);
    memcpy(from, code, sizeof code);
}

static void divert_symbols(const char *file, const Elf64_Shdr *table, const char *names, uintptr_t base, void *own) {
    const Elf64_Sym *symbols = (const Elf64_Sym *)(file + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
        const char *name = names + symbols[i].st_name;
        if (ELF64_ST_TYPE(symbols[i].st_info) != STT_FUNC || symbols[i].st_shndx == SHN_UNDEF) continue;
        if (stays(name) || !(is_nvidias(name) || is_assertion(name))) continue;
        void *replacement = dlsym(own, name);
        write_jump((unsigned char *)(base + symbols[i].st_value), replacement ? replacement : (void *)succeed);
    }
}

static int divert_library(struct dl_phdr_info *library, size_t unused, void *own) {
    const char *name = strrchr(library->dlpi_name, '/');
    if (!name || !strstr(name, "tensorflow")) return 0;
    int descriptor = open(library->dlpi_name, O_RDONLY);
    size_t size = lseek(descriptor, 0, SEEK_END);
    char *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
    for (int i = 0; i < header->e_shnum; i++)
        if (sections[i].sh_type == SHT_SYMTAB || sections[i].sh_type == SHT_DYNSYM)
            divert_symbols(file, &sections[i], file + sections[sections[i].sh_link].sh_offset, library->dlpi_addr, own);
    munmap(file, size);
    close(descriptor);
    return 0;
}

void divert_tensorflow(void) {
    static int done;
    if (!__sync_lock_test_and_set(&done, 1)) dl_iterate_phdr(divert_library, dlopen("libcuda.so.1", RTLD_LAZY));
}
