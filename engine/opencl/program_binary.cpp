#include "engine/opencl/program_binary.h"

#include "engine/core/error.h"
#include "engine/core/files.h"

#include <elf.h>
#include <fmt/core.h>

#include <cstring>

namespace weedscope::opencl {
namespace {

/// Steps through a file's records. Once one has passed the end, nothing more is read.
class Cursor {
public:
    explicit Cursor(std::string_view bytes) : m_rest(bytes) {}

    [[nodiscard]] bool isInside() const { return m_isInside; }

    Cursor& skip(std::uint64_t count)
    {
        m_isInside = m_isInside && count <= m_rest.size();
        m_rest.remove_prefix(m_isInside ? static_cast<std::size_t>(count) : 0);
        return *this;
    }

    template <class T> T read()
    {
        T value{};
        if (const char* at = m_rest.data(); skip(sizeof value).isInside())
            std::memcpy(&value, at, sizeof value);
        return value;
    }

private:
    std::string_view m_rest;
    bool m_isInside = true;
};

template <class Header, class Section> bool isWholeElf(std::string_view bytes)
{
    const auto header = Cursor(bytes).read<Header>();
    Cursor table(bytes);
    table.skip(header.e_shoff);
    for (int i = 0; i < header.e_shnum; ++i) {
        const auto section = table.read<Section>();
        if (section.sh_type != SHT_NOBITS && !Cursor(bytes).skip(section.sh_offset).skip(section.sh_size).isInside())
            return false;
    }
    return bytes.size() >= sizeof header && table.isInside();
}

// PoCL's format 9 is a header, then files and kernels, each after its size. A kernel's size counts itself.
bool isWholePocl(std::string_view bytes)
{
    constexpr std::size_t magicAndDeviceBytes = 16;
    constexpr std::size_t flagBytes = 8;
    constexpr std::size_t hashBytes = 41;
    Cursor cursor(bytes);
    if (cursor.skip(magicAndDeviceBytes).read<std::uint32_t>() != 9)
        return cursor.isInside();
    const auto kernels = cursor.read<std::uint32_t>();
    const auto entries = cursor.skip(flagBytes).read<std::uint32_t>();
    cursor.skip(hashBytes);
    for (std::uint32_t i = 0; i < entries && cursor.isInside(); ++i)
        cursor.skip(cursor.read<std::uint64_t>());
    for (std::uint32_t i = 0; i < kernels && cursor.isInside(); ++i)
        cursor.skip(cursor.read<std::uint64_t>() - sizeof(std::uint64_t));
    return cursor.isInside();
}

// A driver may read past the end of a file that was only partly copied, and PoCL does. An .aocx is an ELF file.
bool isWhole(std::string_view bytes)
{
    if (bytes.size() < EI_NIDENT)
        return false;
    if (bytes.starts_with(ELFMAG))
        return bytes[EI_CLASS] == ELFCLASS32 ? isWholeElf<Elf32_Ehdr, Elf32_Shdr>(bytes)
                                             : isWholeElf<Elf64_Ehdr, Elf64_Shdr>(bytes);
    return !bytes.starts_with("poclbin") || isWholePocl(bytes);
}

cl::Program programOf(const cl::Context& context, const cl::Device& device, const std::string& bytes)
{
    std::vector<cl_int> statuses;
    cl::Program program(context, {device}, cl::Program::Binaries(1, {bytes.begin(), bytes.end()}), &statuses);
    if (statuses.at(0) != CL_SUCCESS)
        throw cl::Error(statuses[0], "clCreateProgramWithBinary");
    // OpenCL asks for this even of a finished binary.
    program.build();
    return program;
}

bool hasKernel(const cl::Program& program, const std::string& name)
try {
    const cl::Kernel kernel(program, name.c_str());
    return true;
} catch (const cl::Error& error) {
    if (error.err() != CL_INVALID_KERNEL_NAME)
        throw;
    return false;
}

} // namespace

cl::Program loadBinary(const cl::Context& context, const cl::Device& device, const Source& source,
                       const std::filesystem::path& file)
try {
    const std::string bytes = readFile(file, 1024 * mebibyte);
    if (!isWhole(bytes))
        throw FileError(file, "it is damaged or cut short; copy or compile it again");
    if (bytes.starts_with(std::string_view(source.text).substr(0, source.text.find('\n'))))
        throw FileError(file, "it is the kernels' source; compile it with aoc first");
    cl::Program program = programOf(context, device, bytes);
    for (const std::string& name : source.kernelNames)
        if (!hasKernel(program, name))
            throw FileError(file, fmt::format("it was made from another model or by another version of weedscope, and "
                                              "has no kernel {}; compile what 'weedscope model kernels' writes now",
                                              name));
    return program;
} catch (const cl::Error& error) {
    throw FileError(file, fmt::format("it is damaged, or was not compiled for {}: {}", device.getInfo<CL_DEVICE_NAME>(),
                                      describe(error)));
}

} // namespace weedscope::opencl
