#include "engine/fpga/uio_bus.h"

#include "engine/core/error.h"
#include "engine/fpga/pass.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <fstream>

namespace weedscope::fpga {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t registerBytes = 4096;

[[noreturn]] void fail(const fs::path& file, const std::string& what)
{
    throw FileError(file, what + ": " + std::generic_category().message(errno));
}

UioDevice::Region regionIn(const fs::path& folder)
{
    UioDevice::Region region;
    if (!(std::ifstream(folder / "addr") >> std::hex >> region.address) ||
        !(std::ifstream(folder / "size") >> std::hex >> region.bytes) ||
        !(std::ifstream(folder / "offset") >> std::hex >> region.offset) || region.offset > region.bytes)
        throw FileError(folder,
                        "cannot be read; the device tree must give the accelerator its registers and its memory");
    return region;
}

/// Uncached, where ARM allows only aligned accesses, which memcpy does not promise.
class Mapping {
public:
    Mapping(const fs::path& file, int descriptor, int number, const UioDevice::Region& region)
        : m_bytes(region.bytes)
        , m_start(::mmap(nullptr, m_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor,
                         number * ::sysconf(_SC_PAGESIZE)))
        , m_firstWord(region.offset / 4)
    {
        if (m_start == MAP_FAILED)
            fail(file, "cannot be mapped");
    }

    ~Mapping() { ::munmap(m_start, m_bytes); }
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;

    [[nodiscard]] volatile std::uint32_t& at(std::size_t offset) const
    {
        return static_cast<volatile std::uint32_t*>(m_start)[m_firstWord + offset / 4];
    }

private:
    std::size_t m_bytes;
    void* m_start;
    std::size_t m_firstWord;
};

class UioBus : public Bus {
public:
    explicit UioBus(const UioDevice& device)
        : m_device(device)
        , m_file(openAlone(device.file), std::fclose)
        , m_registers(device.file, descriptor(), 0, device.registers)
        , m_memory(device.file, descriptor(), 1, device.memory)
    {
    }

    std::uint32_t readRegister(std::uint32_t offset) override
    {
        const std::uint32_t value = m_registers.at(offset);
        std::atomic_thread_fence(std::memory_order_seq_cst);
        return value;
    }

    void writeRegister(std::uint32_t offset, std::uint32_t value) override
    {
        std::atomic_thread_fence(std::memory_order_seq_cst);
        m_registers.at(offset) = value;
    }

    [[nodiscard]] std::uint32_t memoryAddress() const override
    {
        return static_cast<std::uint32_t>(m_device.memory.address);
    }
    [[nodiscard]] std::size_t memoryBytes() const override { return m_device.memory.bytes; }

    void writeMemory(std::size_t offset, std::span<const std::uint8_t> bytes) override
    {
        std::uint32_t word = 0;
        for (std::size_t at = 0; at < bytes.size(); at += 4) {
            std::memcpy(&word, &bytes[at], std::min<std::size_t>(4, bytes.size() - at));
            m_memory.at(offset + at) = word;
        }
        // Reading it back makes sure that it has left the processor's write buffers.
        word = m_memory.at(offset + bytes.size() - 1);
    }

    void readMemory(std::size_t offset, std::span<std::uint8_t> bytes) override
    {
        for (std::size_t at = 0; at < bytes.size(); at += 4) {
            const std::uint32_t word = m_memory.at(offset + at);
            std::memcpy(&bytes[at], &word, std::min<std::size_t>(4, bytes.size() - at));
        }
    }

    // The kernel masks each interrupt until a 1 is written. Ours is a level, so one that is pending then comes at once.
    bool waitForInterrupt(std::int64_t cycles) override
    {
        constexpr std::int64_t cyclesInAMsAtLeast = 25'000;
        std::uint32_t word = 1;
        if (::write(descriptor(), &word, sizeof word) != sizeof word)
            fail(m_device.file, "its interrupt cannot be enabled");
        pollfd wanted{descriptor(), POLLIN, 0};
        const auto ready = TEMP_FAILURE_RETRY(::poll(&wanted, 1, static_cast<int>(1000 + cycles / cyclesInAMsAtLeast)));
        if (ready < 0 || (ready > 0 && ::read(descriptor(), &word, sizeof word) != sizeof word))
            fail(m_device.file, "its interrupt cannot be awaited");
        return ready > 0;
    }

private:
    static std::FILE* openAlone(const fs::path& file)
    {
        std::FILE* opened = std::fopen(file.c_str(), "r+e");
        if (opened == nullptr)
            fail(file, "cannot be opened");
        if (::flock(::fileno(opened), LOCK_EX | LOCK_NB) == 0)
            return opened;
        std::ignore = std::fclose(opened);
        throw FileError(file, "another program is using the FPGA; stop it, or use its server as the engine");
    }

    [[nodiscard]] int descriptor() const { return ::fileno(m_file.get()); }

    UioDevice m_device;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> m_file;
    Mapping m_registers;
    Mapping m_memory;
};

} // namespace

UioDevice findUioDevice(const fs::path& sysfs)
{
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(sysfs / "class/uio", absent)) {
        const fs::path& folder = entry.path();
        // Some kernels add the node's address, after an @.
        std::string name;
        if (!(std::ifstream(folder / "name") >> name) || name.substr(0, name.find('@')) != "weedscope")
            continue;
        UioDevice device{(sysfs / "../dev" / folder.filename()).lexically_normal(), regionIn(folder / "maps/map0"),
                         regionIn(folder / "maps/map1")};
        const UioDevice::Region& memory = device.memory;
        if (device.registers.bytes - device.registers.offset < registerBytes || memory.offset != 0 ||
            memory.address % Circuit::burstBytes != 0 || memory.address + memory.bytes > 1ULL << 32)
            throw FileError(
                folder,
                "the device tree must give the accelerator 4 KiB of registers, and whole pages of memory below 4 GiB");
        return device;
    }
    throw Error("there is no UIO device called weedscope; on a board, load the bitstream and the device-tree overlay");
}

std::unique_ptr<Bus> openUioBus(const UioDevice& device)
{
    return std::make_unique<UioBus>(device);
}

} // namespace weedscope::fpga
