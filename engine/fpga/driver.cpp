#include "engine/fpga/driver.h"

#include "engine/core/error.h"

#include <fmt/core.h>

#include <utility>

namespace weedscope::fpga {
namespace {

enum Register : std::uint16_t {
    Identity = 0x000,
    Shape = 0x004,
    Memories = 0x008,
    Control = 0x00C,
    Status = 0x010,
    ProgramAddress = 0x014,
    ProgramRows = 0x018,
    PictureAddress = 0x01C,
    PictureBursts = 0x020,
    ResultAddress = 0x024,
    Cycles = 0x028,
    LayerEnds = 0x800,
};

enum ControlBit : std::uint8_t { Start = 1, KeepProgram = 2 };
enum StatusBit : std::uint8_t { Busy = 1, Done = 2, BusError = 4 };

/// "WSN", and the version of the registers and of the layer list.
constexpr std::uint32_t ourIdentity = 0x57534E01;

/// The program is at the start of the memory, then the picture, and then the results.
struct Offsets {
    explicit Offsets(const Program& program)
        : pictureBursts((program.pictureBytes + Circuit::burstBytes - 1) / Circuit::burstBytes)
        , picture(program.bytes.size())
        , results(picture + pictureBursts * Circuit::burstBytes)
    {
    }

    std::size_t pictureBursts;
    std::size_t picture;
    std::size_t results;
};

} // namespace

Driver::Driver(std::unique_ptr<Bus> bus) : m_bus(std::move(bus))
{
    if (const std::uint32_t identity = m_bus->readRegister(Identity); identity != ourIdentity)
        throw Error(fmt::format(
            "the FPGA's identity is {:#010x}, not {:#010x}; load the bitstream of this version of weedscope", identity,
            ourIdentity));
    const auto byteOf = [this](Register which, int byte) {
        return static_cast<int>(m_bus->readRegister(which) >> 8 * byte & 0xFF);
    };
    m_circuit = {byteOf(Shape, 0),         byteOf(Shape, 1),         byteOf(Shape, 2) + 256 * byteOf(Shape, 3),
                 1 << byteOf(Memories, 0), 1 << byteOf(Memories, 1), 1 << byteOf(Memories, 2),
                 1 << byteOf(Memories, 3), m_bus->memoryBytes()};
    // A program that was killed may have left a picture running.
    if ((m_bus->readRegister(Status) & Busy) != 0)
        finish(std::int64_t{m_circuit.clockMhz} * 1'000'000);
}

void Driver::load(const Program& program)
{

    const Offsets offsets(program);
    const auto set = [this](Register which, std::size_t value) {
        m_bus->writeRegister(which, static_cast<std::uint32_t>(value));
    };
    m_bus->writeMemory(0, program.bytes);
    set(ProgramAddress, m_bus->memoryAddress());
    set(ProgramRows, program.bytes.size() / m_circuit.rowBytes());
    set(PictureAddress, m_bus->memoryAddress() + offsets.picture);
    set(PictureBursts, offsets.pictureBursts);
    set(ResultAddress, m_bus->memoryAddress() + offsets.results);
}

void Driver::checkBus()
{
    if ((m_bus->readRegister(Status) & BusError) != 0)
        throw Error("the FPGA got an error from the memory bus; check the shared memory's address in the device tree");
}

void Driver::finish(std::int64_t cycles)
{
    // An interrupt may be one that an earlier program left.
    for (int tries = 0; tries < 2 && m_bus->waitForInterrupt(cycles); ++tries) {
        if ((m_bus->readRegister(Status) & Done) != 0) {
            m_bus->writeRegister(Status, Done);
            return;
        }
    }
    checkBus();
    throw Error(
        (m_bus->readRegister(Status) & Done) != 0
            ? "the FPGA finished, but its interrupt did not come; check the interrupt in the device tree"
            : "the FPGA did not finish; check that its port to the memory is enabled, and load the bitstream again");
}

Outcome Driver::run(const Program& program, std::span<const std::uint8_t> picture)
{
    // After a fault, nothing is taken to be loaded.
    const bool isLoaded = std::exchange(m_loaded, 0) == program.serial;
    if (!isLoaded) {
        if ((m_bus->readRegister(Status) & Busy) != 0)
            throw Error("the FPGA is stuck in an earlier picture; load the bitstream again");
        load(program);
    }
    const Offsets offsets(program);
    const bool fitsTheRing = std::ssize(program.bytes) / m_circuit.rowBytes() <= m_circuit.ringRows;
    m_bus->writeMemory(offsets.picture, picture);
    m_bus->writeRegister(Control, Start | (isLoaded && fitsTheRing ? KeepProgram : 0));
    finish(20 * program.work + 100'000);
    checkBus();

    Outcome outcome{std::vector<std::uint8_t>(program.resultBytes), {}, fitsTheRing && !isLoaded};
    m_bus->readMemory(offsets.results, outcome.results);
    std::uint32_t before = 0;
    for (std::uint32_t layer = 0; layer < program.layersRun.size(); ++layer) {
        const bool isLast = layer + 1 == program.layersRun.size();
        const std::uint32_t end = program.layersRun[layer]
                                      ? m_bus->readRegister(isLast ? std::uint32_t{Cycles} : LayerEnds + 4 * layer)
                                      : before;
        outcome.layerCycles.push_back(end - std::exchange(before, end));
    }
    m_loaded = program.serial;
    return outcome;
}

} // namespace weedscope::fpga
