#include "engine/opencl/devices.h"

#include "engine/core/error.h"

#include <fmt/core.h>

#include <array>
#include <map>
#include <mutex>
#include <optional>

namespace weedscope::opencl {
namespace {

constexpr const char* remedy = "install your GPU's OpenCL driver, or pocl-opencl-icd to run OpenCL on the processor";

template <class T> std::optional<T> ask(const cl::Device& device, cl_device_info question)
{
    T answer{};
    if (clGetDeviceInfo(device(), question, sizeof answer, &answer, nullptr) != CL_SUCCESS)
        return std::nullopt;
    return answer;
}

std::string pciAddressOf(const cl::Device& device)
{
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    const auto offers = [&](const char* extension) { return extensions.find(extension) != std::string::npos; };
    const auto address = [](unsigned domain, unsigned bus, unsigned slot, unsigned function) {
        return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, slot, function);
    };
    if (offers("cl_khr_pci_bus_info"))
        if (const auto pci = ask<cl_device_pci_bus_info_khr>(device, CL_DEVICE_PCI_BUS_INFO_KHR))
            return address(pci->pci_domain, pci->pci_bus, pci->pci_device, pci->pci_function);
    // The vendors' own questions are not in Khronos's headers.
    if (offers("cl_nv_device_attribute_query")) {
        const auto bus = ask<cl_uint>(device, 0x4008);
        const auto slot = ask<cl_uint>(device, 0x4009);
        if (bus && slot)
            return address(ask<cl_uint>(device, 0x400A).value_or(0), *bus, *slot >> 3, *slot & 7);
    }
    // CL_DEVICE_TOPOLOGY_AMD starts with 1 for PCI Express, and ends with the bus, the slot and the function.
    if (offers("cl_amd_device_attribute_query"))
        if (const auto topology = ask<std::array<cl_uchar, 24>>(device, 0x4037); topology && topology->front() == 1)
            return address(0, (*topology)[21], (*topology)[22], (*topology)[23]);
    return {};
}

std::string whyUnusable(const cl::Device& device)
{
    if (!device.getInfo<CL_DEVICE_AVAILABLE>())
        return "its driver says that it is not available";
    if (!device.getInfo<CL_DEVICE_ENDIAN_LITTLE>())
        return "it is big-endian";
    return {};
}

std::string whyCannotCompile(const cl::Device& device)
{
    if (!device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>())
        return "its driver has no compiler, so it needs --aocx; 'weedscope model kernels' writes the source for that";
    const std::string language = device.getInfo<CL_DEVICE_OPENCL_C_VERSION>();
    if (language.starts_with("OpenCL C 1.0") || language.starts_with("OpenCL C 1.1"))
        return fmt::format("it has {}, and popcount needs 1.2; install a newer driver", language);
    return {};
}

FoundDevice examine(const cl::Platform& platform, const cl::Device& device)
{
    // A simulator claims every type at once, and runs on the processor.
    const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
    const bool isProcessor = (type & CL_DEVICE_TYPE_CPU) != 0;
    const bool isGpu = !isProcessor && (type & CL_DEVICE_TYPE_GPU) != 0;
    const bool isIntegrated = isGpu && ask<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY).value_or(CL_FALSE);
    Device description;
    description.name = fmt::format("{} (OpenCL {})", device.getInfo<CL_DEVICE_NAME>(),
                                   isProcessor ? "CPU"
                                   : isGpu     ? "GPU"
                                               : "accelerator");
    description.driver = platform.getInfo<CL_PLATFORM_NAME>() + " " + device.getInfo<CL_DRIVER_VERSION>();
    description.hardware = isProcessor    ? Device::Hardware::Processor
                           : isIntegrated ? Device::Hardware::IntegratedGpu
                                          : Device::Hardware::Card;
    description.pciAddress = pciAddressOf(device);
    return {device, description, whyUnusable(device), whyCannotCompile(device)};
}

int rankOf(const FoundDevice& device)
{
    if (device.isProcessor() || (device.handle.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) == 0)
        return 2;
    return device.description.hardware == Device::Hardware::Card ? 0 : 1;
}

} // namespace

FoundDevices findDevices()
{
    // Not every driver is safe to start from two threads at once.
    static std::mutex starting;
    const std::scoped_lock lock(starting);

    std::vector<cl::Platform> platforms;
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error& error) {
        if (error.err() != CL_PLATFORM_NOT_FOUND_KHR)
            return {{}, fmt::format("{}; {}", describe(error), remedy)};
    }
    if (platforms.empty())
        return {{}, fmt::format("no OpenCL driver is installed; {}", remedy)};

    std::multimap<int, FoundDevice> byRank;
    std::string reasons;
    for (const cl::Platform& platform : platforms) {
        // One broken driver must not hide the devices of the others.
        try {
            std::vector<cl::Device> devices;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
            for (const cl::Device& device : devices) {
                const FoundDevice examined = examine(platform, device);
                byRank.emplace(rankOf(examined), examined);
            }
            reasons += fmt::format("the OpenCL driver '{}' finds no device; ", platform.getInfo<CL_PLATFORM_NAME>());
        } catch (const cl::Error& error) {
            reasons += describe(error) + "; ";
        }
    }
    FoundDevices found;
    for (const auto& [rank, device] : byRank)
        found.devices.push_back(device);
    if (found.devices.empty())
        found.reason = reasons + remedy;
    return found;
}

std::string idOf(std::size_t device)
{
    return device == 0 ? "gpu" : fmt::format("gpu:{}", device);
}

FoundDevice usableDevice(std::size_t number, bool hasBinary)
{
    const FoundDevices found = findDevices();
    const std::size_t count = found.devices.size();
    if (count > 0 && number >= count)
        throw Error(
            fmt::format("there is no engine '{}': the last OpenCL device is gpu:{}; 'weedscope devices' lists them",
                        idOf(number), count - 1));
    const auto unavailable = [&](const std::string& reason) {
        return Error(fmt::format("the engine '{}' is not available: {}", idOf(number), reason));
    };
    if (count == 0)
        throw unavailable(found.reason);
    const FoundDevice& device = found.devices[number];
    if (const std::string& reason = hasBinary ? device.reason : device.reasonWithoutBinary(); !reason.empty())
        throw unavailable(reason);
    return device;
}

} // namespace weedscope::opencl
