#include "engine/fpga/driver_pool.h"

namespace weedscope::fpga {

DriverPool::DriverPool(BusMaker makeBus, std::size_t most) : m_makeBus(std::move(makeBus)), m_free(most)
{
    m_free.back() = std::make_unique<Driver>(m_makeBus());
    m_circuit = m_free.back()->circuit();
}

void DriverPool::withDriver(const std::function<void(Driver&)>& work)
{
    std::unique_lock lock(m_mutex);
    m_returned.wait(lock, [this] { return !m_free.empty(); });
    std::unique_ptr<Driver> driver = std::move(m_free.back());
    m_free.pop_back();
    lock.unlock();
    std::exception_ptr fault;
    try {
        if (!driver)
            driver = std::make_unique<Driver>(m_makeBus());
        work(*driver);
    } catch (...) {
        fault = std::current_exception();
    }
    lock.lock();
    m_free.push_back(std::move(driver));
    m_returned.notify_one();
    if (fault)
        std::rethrow_exception(fault);
}

} // namespace weedscope::fpga
