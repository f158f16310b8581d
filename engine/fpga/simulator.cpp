#include "engine/fpga/simulator.h"

#include "engine/core/error.h"
#include "engine/fpga/simulated_memory.h"

#include <Vde1_soc.h>
#include <Vecp5_85.h>
#include <Vzynq_7020.h>

#include <mutex>

namespace weedscope::fpga {
namespace {

/// Plays the processor on the registers, and the memory on the AXI port.
template <class Top> class SimulatedBus : public Bus {
public:
    explicit SimulatedBus(const MemoryTiming& timing) : m_memory(timing), m_top(powerUp(timing.seed))
    {
        m_top->aresetn = m_top->s_axi_awvalid = m_top->s_axi_wvalid = m_top->s_axi_arvalid = 0;
        m_top->s_axi_bready = m_top->s_axi_rready = 1;
        answer({});
        for (int cycle = 0; cycle < 16; ++cycle)
            edge();
        m_top->aresetn = 1;
    }

    std::uint32_t readRegister(std::uint32_t offset) override
    {
        m_top->s_axi_araddr = offset;
        m_top->s_axi_arvalid = 1;
        handshake(m_top->s_axi_arready);
        m_top->s_axi_arvalid = 0;
        handshake(m_top->s_axi_rvalid);
        return m_top->s_axi_rdata;
    }

    void writeRegister(std::uint32_t offset, std::uint32_t value) override
    {
        m_top->s_axi_awaddr = offset;
        m_top->s_axi_wdata = value;
        m_top->s_axi_awvalid = m_top->s_axi_wvalid = 1;
        handshake(m_top->s_axi_awready);
        m_top->s_axi_awvalid = m_top->s_axi_wvalid = 0;
        handshake(m_top->s_axi_bvalid);
    }

    [[nodiscard]] std::uint32_t memoryAddress() const override { return SimulatedMemory::address; }
    [[nodiscard]] std::size_t memoryBytes() const override { return SimulatedMemory::limitBytes; }

    void writeMemory(std::size_t offset, std::span<const std::uint8_t> bytes) override
    {
        std::ranges::copy(bytes, m_memory.bytes(offset, bytes.size()).begin());
    }

    void readMemory(std::size_t offset, std::span<std::uint8_t> bytes) override
    {
        std::ranges::copy(m_memory.bytes(offset, bytes.size()), bytes.begin());
    }

    bool waitForInterrupt(std::int64_t cycles) override { return runUntil(m_top->interrupt_request, cycles); }

private:
    // As on a chip, what reset does not touch starts as anything. Verilator keeps its seed in globals.
    std::unique_ptr<Top> powerUp(unsigned seed)
    {
        static std::mutex mutex;
        const std::scoped_lock lock(mutex);
        Verilated::threadContextp(&m_context);
        m_context.threads(1);
        m_context.randReset(2);
        m_context.randSeed(static_cast<int>(seed % 1'000'000 + 1));
        return std::make_unique<Top>(&m_context);
    }

    void edge()
    {
        m_top->aclk = 0;
        m_top->eval();
        m_top->aclk = 1;
        m_top->eval();
    }

    void answer(const SimulatedMemory::Answers& answers)
    {
        constexpr int slaveError = 2;
        m_top->m_axi_arready = answers.readReady;
        m_top->m_axi_awready = answers.writeReady;
        m_top->m_axi_wready = answers.dataReady;
        m_top->m_axi_rvalid = answers.readValid;
        m_top->m_axi_rlast = answers.readLast;
        m_top->m_axi_rdata = answers.readData;
        m_top->m_axi_rresp = answers.readFailed ? slaveError : 0;
        m_top->m_axi_bvalid = answers.writeDone;
        m_top->m_axi_bresp = answers.writeFailed ? slaveError : 0;
    }

    void tick()
    {
        SimulatedMemory::Requests requests;
        if (m_top->m_axi_arvalid)
            requests.read = {m_top->m_axi_araddr, m_top->m_axi_arlen + 1};
        if (m_top->m_axi_awvalid)
            requests.write = {m_top->m_axi_awaddr, m_top->m_axi_awlen + 1};
        if (m_top->m_axi_wvalid)
            requests.data = m_top->m_axi_wdata;
        answer(m_memory.clock(requests));
        edge();
    }

    bool runUntil(const CData& wire, std::int64_t cycles)
    {
        for (; wire == 0 && cycles > 0; --cycles)
            tick();
        return wire != 0;
    }

    void handshake(const CData& wire)
    {
        if (!runUntil(wire, 100))
            throw Error("the simulated FPGA's registers do not answer");
        tick();
    }

    SimulatedMemory m_memory;
    VerilatedContext m_context;
    std::unique_ptr<Top> m_top;
};

template <class Top> std::unique_ptr<Bus> simulate(const MemoryTiming& timing)
{
    return std::make_unique<SimulatedBus<Top>>(timing);
}

} // namespace

std::span<const Preset> presets()
{
    static constexpr std::array<Preset, 3> all = {{{"zynq-7020", "Zynq-7020", simulate<Vzynq_7020>},
                                                   {"de1-soc", "DE1-SoC", simulate<Vde1_soc>},
                                                   {"ecp5-85", "ECP5-85", simulate<Vecp5_85>}}};
    return all;
}

} // namespace weedscope::fpga
