#include "engine/core/files.h"
#include "engine/core/stopwatch.h"
#include "engine/power/integrator.h"
#include "tests/engine/fake_nvml.h"
#include "tests/support/fixtures.h"

#include <atomic>
#include <map>
#include <thread>

using namespace weedscope;
using namespace weedscope::test;
using namespace std::chrono_literals;

namespace {

const Device processor{"CPU"};

Device card(const std::string& name, const std::string& pciAddress = {})
{
    return {name, {}, Device::Hardware::Card, pciAddress};
}

/// A made-up /sys.
class Machine {
public:
    [[nodiscard]] std::filesystem::path root() const { return m_scratch.path("sys"); }

    void set(const std::string& folder, const std::map<std::string, std::string>& files) const
    {
        for (const auto& [name, text] : files)
            replaceFile(m_scratch.path(std::filesystem::path("sys") / folder / name), text + '\n');
    }

    /// Root can read any file, but not a folder.
    void makeUnreadable(const std::string& file) const
    {
        std::filesystem::remove(root() / file);
        std::filesystem::create_directory(root() / file);
    }

    void zone(const std::string& id, const std::string& name, long long joules) const
    {
        set("class/powercap/intel-rapl" + id, {{"name", name},
                                               {"energy_uj", std::to_string(joules * 1'000'000)},
                                               {"max_energy_range_uj", "262000000000"}});
    }

    void hwmon(int number, const std::map<std::string, std::string>& files) const
    {
        set("class/hwmon/hwmon" + std::to_string(number), files);
    }

    void amdgpu(int number, const std::string& address, std::map<std::string, std::string> files) const
    {
        files["name"] = "amdgpu";
        hwmon(number, files);
        std::filesystem::create_symlink("../../../" + address,
                                        root() / "class/hwmon" / ("hwmon" + std::to_string(number)) / "device");
    }

    void battery(const std::string& name, const std::string& status, const std::string& microwatts) const
    {
        set("class/power_supply/" + name, {{"type", "Battery"}, {"status", status}, {"power_now", microwatts}});
    }

    [[nodiscard]] MeterListing chosen(const Device& device) const { return openMeter(device, {}, root())->listing(); }

    [[nodiscard]] Sampled sample(const Device& device = processor, const std::string& id = {}) const
    {
        return openMeter(device, id, root())->during([] { std::this_thread::sleep_for(1ms); });
    }

    /// What the first RAPL sensor makes of a change that takes one second.
    [[nodiscard]] Sampled raplOver(const std::function<void()>& change) const
    {
        const Sensor sensor = raplSensors(root()).front();
        Integrator integrator(sensor);
        change();
        integrator.read(1);
        return integrator.result();
    }

private:
    Scratch m_scratch;
};

} // namespace

class TestPower : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() { fakeNvml() = {}; }

    void withoutSensorsEveryKindHasAReason()
    {
        const Machine machine;
        std::string ids;
        for (const MeterListing& listing : listMeters(machine.root())) {
            ids += listing.id + ' ';
            QVERIFY(!listing.reason.empty());
        }
        QCOMPARE(ids, "rapl nvml amdgpu ina3221 ina2xx battery ");

        const Sampled sampled = machine.sample();
        QVERIFY(!sampled.watts);
        VERIFY_CONTAINS(sampled.reason, "type in a wall meter's watts, or import its log");
        QCOMPARE(sampled.readings.back(), Reading{sampled.readings.back().time});
        VERIFY_CONTAINS(errorOf([&] { openMeter(processor, "nvml:0", machine.root()); }), "finds no NVIDIA card");
        VERIFY_CONTAINS(errorOf([&] { openMeter(processor, "rappel", machine.root()); }), "the meters are rapl, nvml,");
    }

    void theRootCanBeMoved()
    {
        qputenv("WEEDSCOPE_SYSFS", "/made/up");
        QCOMPARE(sysfsRoot(), "/made/up");
        qunsetenv("WEEDSCOPE_SYSFS");
        QCOMPARE(sysfsRoot(), "/sys");
    }

    void raplCountsNestedAndRepeatedZonesOnce()
    {
        const Machine machine;
        const auto setAll = [&](int step) {
            machine.zone(":0", "package-0", 100 + 20 * step);
            machine.zone(":0:0", "core", 50 + 15 * step);
            machine.zone(":0:1", "dram", 10 + 3 * step);
            machine.zone(":1", "package-1", 200 + 10 * step);
            machine.zone(":2", "psys", 900 + 60 * step);
            machine.zone("-mmio:0", "package-0", 100 + 20 * step);
            machine.zone("-mmio:0:0", "dram", 10 + 3 * step);
        };
        setAll(0);
        QCOMPARE(machine.raplOver([&] { setAll(1); }).watts.value_or(0), 33.0);
        QCOMPARE(listMeters(machine.root())[1].id, "rapl:psys");
    }

    void raplTellsMirroredDiesFromSeparateOnes()
    {
        for (const int apart : {0, 7}) {
            const Machine machine;
            const auto setAll = [&](int joules) {
                machine.zone(":0", "package-0-die-0", joules);
                machine.zone(":1", "package-0-die-1", joules + apart);
            };
            setAll(100);
            QCOMPARE(machine.raplOver([&] { setAll(140); }).watts.value_or(0), apart == 0 ? 40.0 : 80.0);
        }
    }

    void raplWrapsOnlyWithAKnownRange()
    {
        const Machine machine;
        machine.zone(":0", "psys", 261'990);
        QCOMPARE(machine.raplOver([&] { machine.zone(":0", "psys", 15); }).watts.value_or(0), 25.0);

        machine.makeUnreadable("class/powercap/intel-rapl:0/max_energy_range_uj");
        const Sensor sensor = raplSensors(machine.root()).front();
        Integrator integrator(sensor);
        const auto readAt = [&](double seconds, const char* microjoules) {
            machine.set("class/powercap/intel-rapl:0", {{"energy_uj", microjoules}});
            return integrator.read(seconds);
        };
        QCOMPARE(readAt(1, "25000000").value_or(0), 10.0);
        QVERIFY(!readAt(2, "1000000"));
        QVERIFY(!readAt(3, "garbled"));
        QCOMPARE(readAt(4, "81000000").value_or(0), 40.0);
        QCOMPARE(integrator.result().watts.value_or(0), 30.0);
    }

    void aStillCounterIsNoMeasurement()
    {
        const Machine machine;
        machine.zone(":0", "package-0", 100);
        machine.zone(":0:0", "dram", 10);
        const Sampled still = machine.raplOver([&] { machine.zone(":0:0", "dram", 12); });
        QVERIFY(!still.watts);
        VERIFY_CONTAINS(still.reason, "did not advance");

        const Sensor sensor = raplSensors(machine.root()).front();
        Integrator stopping(sensor);
        machine.zone(":0", "package-0", 110);
        QCOMPARE(stopping.read(1).value_or(0), 10.0);
        QVERIFY(!stopping.read(10));
        QVERIFY(!stopping.result().watts);
    }

    void unreadableRaplGivesTheRemedy()
    {
        const Machine machine;
        machine.zone(":0", "package-0", 100);
        machine.makeUnreadable("class/powercap/intel-rapl:0/energy_uj");
        VERIFY_CONTAINS(machine.chosen(processor).reason, "chmod g+r");
        VERIFY_CONTAINS(errorOf([&] { openMeter(processor, "rapl", machine.root()); }), "keeps them for root");
        machine.battery("BAT0", "Discharging", "9000000");
        QCOMPARE(machine.chosen(processor).id, "battery");
    }

    void theMeanIsWeightedByTime()
    {
        double watts = 10;
        const Sensor sensor{.listing = {}, .watts = [&] { return watts; }};
        Integrator integrator(sensor);
        integrator.read(3);
        watts = 0;
        QVERIFY(!integrator.read(4));
        watts = 50;
        integrator.read(5);
        QCOMPARE(integrator.result().watts.value_or(0), 20.0);
        watts = 0;
        integrator.read(20);
        VERIFY_CONTAINS(integrator.result().reason, "read zero");
    }

    void samplesWhileTheWorkRuns()
    {
        std::atomic<int> reads = 0;
        const Stopwatch watch;
        fakeNvml().cards = {{"H100", 1, 999'000, [&] {
                                 ++reads;
                                 return 5'000'000'000ULL + static_cast<unsigned long long>(300 * watch.elapsedMs());
                             }}};
        const auto meter = openMeter(card("NVIDIA H100"), {}, Machine().root());
        const double start = unixSeconds();
        const Sampled sampled = meter->during([&] {
            while (reads < 10)
                std::this_thread::sleep_for(10ms);
        });
        QVERIFY(sampled.readings.size() >= 8);
        QVERIFY(std::ranges::is_sorted(sampled.readings, {}, &Reading::time));
        QVERIFY(sampled.readings.front().time >= start && sampled.readings.back().time <= unixSeconds());
        QVERIFY(std::abs(sampled.watts.value_or(0) - 300) < 100);
    }

    void aRunOfFewTicksIsNoMeasurement()
    {
        unsigned long long millijoules = 1000;
        fakeNvml().cards = {{"H100", 1, 0, [&] { return millijoules; }}};
        const Sensor sensor = nvmlSensors().front();
        Integrator integrator(sensor);
        millijoules += 30'000;
        QVERIFY(!integrator.read(0.001));
        VERIFY_CONTAINS(integrator.result().reason, "run for over 0.5 s");
    }

    void shortOrFailingWorkDoesNotWaitForASample()
    {
        const Machine machine;
        machine.battery("BAT0", "Discharging", "9000000");
        const auto meter = openMeter(processor, {}, machine.root());
        double quickestMs = 1e9;
        for (int attempt = 0; attempt < 20; ++attempt) {
            const Stopwatch watch;
            QCOMPARE(errorOf([&] { meter->during([] { throw Error("unplugged"); }); }), "unplugged");
            QCOMPARE(meter->during([] {}).watts.value_or(0), 9.0);
            quickestMs = std::min(quickestMs, watch.elapsedMs());
        }
        QVERIFY(quickestMs < 90);
    }

    void nvmlFallsBackToPower()
    {
        const Machine machine;
        fakeNvml().cards = {{"RTX 3050", 1, 35'500, {}, 1740, 61}, {"GT 710", 0x2b, 0, {}, 950, 40}};
        const Device laptop = card("GPU", "0000:01:00.0");
        QCOMPARE(machine.chosen(laptop).name, "NVML (RTX 3050)");
        QCOMPARE(machine.chosen(laptop).lagSeconds, 1.0);
        QCOMPARE(machine.sample(laptop).watts.value_or(0), 35.5);

        const Sampled old = machine.sample(card("GPU", "00000000:2B:00.0"));
        VERIFY_CONTAINS(old.reason, "does not report its power");
        QCOMPARE(old.readings.back(), (Reading{old.readings.back().time, {}, 950, 40}));
        QCOMPARE(fakeNvml().users, 0);

        fakeNvml().initStatus = 9;
        VERIFY_CONTAINS(listMeters(machine.root())[1].reason, "NVML does not start (error 9)");
        QCOMPARE(fakeNvml().users, 0);
    }

    void aMeterMustCoverTheDevice()
    {
        const Machine machine;
        fakeNvml().cards = {{"A", 1, 100'000}};
        machine.amdgpu(0, "0000:03:00.0", {{"power1_average", "50000000"}});
        machine.amdgpu(1, "0000:05:00.0", {{"power1_input", "9000000"}, {"in1_label", "vddnb"}});
        QCOMPARE(machine.chosen(processor).id, "");
        QCOMPARE(machine.chosen({"gfx1103", {}, Device::Hardware::IntegratedGpu}).id, "amdgpu:1");

        machine.zone(":0", "package-0", 100);
        QCOMPARE(machine.chosen(processor).id, "rapl");
        QCOMPARE(machine.chosen({"Iris", {}, Device::Hardware::IntegratedGpu}).id, "rapl");
        QCOMPARE(machine.chosen(card("GeForce")).id, "nvml:0");
        QCOMPARE(machine.chosen(card("gfx1030")).id, "amdgpu:0");
        QCOMPARE(machine.chosen(card("Intel Arc")).id, "");
        QCOMPARE(machine.chosen(card("GeForce", "0000:02:00.0")).id, "");

        fakeNvml().cards.push_back({"B", 2, 200'000});
        QCOMPARE(machine.chosen(card("GeForce", "0000:02:00.0")).id, "nvml:1");
        VERIFY_CONTAINS(machine.chosen(card("GeForce")).reason, "among nvml:0, nvml:1");
        QCOMPARE(machine.sample(card("GeForce"), "nvml:1").watts.value_or(0), 200.0);

        machine.battery("BAT0", "Discharging", "9000000");
        QCOMPARE(machine.chosen(card("Intel Arc")).id, "battery");
    }

    void readsAmdgpu()
    {
        const Machine machine;
        machine.amdgpu(4, "0000:03:00.0",
                       {{"power1_input", "87000000"}, {"freq1_input", "2400000000"}, {"temp1_input", "64000"}});
        machine.makeUnreadable("class/hwmon/hwmon4/power1_average");
        const Sampled sampled = machine.sample(card("GPU", "0000:03:00.0"));
        QCOMPARE(sampled.watts.value_or(0), 87.0);
        QCOMPARE(sampled.readings.back().clockMhz.value_or(0), 2400.0);
        QCOMPARE(sampled.readings.back().celsius.value_or(0), 64.0);
    }

    void oneIna2xxIsChosenButNotOneOfSeveral()
    {
        const Machine machine;
        machine.hwmon(2, {{"name", "ina226"}, {"power1_input", "2500000"}});
        QCOMPARE(machine.sample().watts.value_or(0), 2.5);
        machine.hwmon(10, {{"name", "ina219"}, {"power1_input", "750000"}});
        machine.hwmon(11, {{"name", "ina219"}, {"power1_input", "0"}});
        VERIFY_CONTAINS(machine.sample().reason, "among ina2xx:0, ina2xx:1, or");
        QCOMPARE(machine.sample(processor, "ina2xx:1").watts.value_or(0), 0.75);
        VERIFY_CONTAINS(errorOf([&] { openMeter(processor, "ina2xx:2", machine.root()); }), "shunt_resistor");
    }

    void ina3221TakesTheTotalElseTheSum()
    {
        const Machine machine;
        machine.hwmon(
            1, {{"name", "ina3221"}, {"in1_label", "VDD_GPU_SOC"}, {"in1_input", "5000"}, {"curr1_input", "1200"}});
        machine.hwmon(1, {{"in2_label", "VIN_SYS_5V0"}, {"in2_input", "5000"}, {"curr2_input", "400"}});
        machine.hwmon(1, {{"in3_enable", "0"}, {"curr3_input", ""}, {"curr4_input", "1600"}});
        machine.hwmon(
            2, {{"name", "ina3221"}, {"in2_label", "VDDQ_VDD2_1V8AO"}, {"in2_input", "5000"}, {"curr2_input", "100"}});
        QCOMPARE(machine.sample().watts.value_or(0), 8.0);
        machine.hwmon(1, {{"in1_label", "VDD_IN"}});
        QCOMPARE(machine.sample().watts.value_or(0), 6.0);

        const Machine nano;
        nano.set("bus/i2c/drivers/ina3221x/6-0040/iio:device0", {{"rail_name_0", "POM_5V_IN"},
                                                                 {"in_power0_input", "4100"},
                                                                 {"rail_name_1", "POM_5V_GPU"},
                                                                 {"in_power1_input", "900"}});
        QCOMPARE(nano.sample().watts.value_or(0), 4.1);
    }

    void addsUpOnlyTheBatteriesThatPowerTheMachine()
    {
        const Machine machine;
        machine.battery("hidpp_battery_0", "Discharging", "50000");
        machine.set("class/power_supply/hidpp_battery_0", {{"scope", "Device"}});
        QCOMPARE(machine.chosen(processor).id, "");

        machine.battery("BAT0", "Discharging", "9000000");
        machine.battery("BAT1", "Not charging", "1000000");
        machine.set(
            "class/power_supply/BAT2",
            {{"type", "Battery"}, {"status", "Discharging"}, {"current_now", "-500000"}, {"voltage_now", "12000000"}});
        QCOMPARE(machine.sample().watts.value_or(0), 15.0);

        machine.set("class/power_supply/AC", {{"type", "Mains"}, {"online", "1"}});
        VERIFY_CONTAINS(machine.sample().reason, "unplug the charger");
    }

    void chargingForAMomentSpoilsTheRun()
    {
        const Machine machine;
        machine.battery("BAT0", "Discharging", "9000000");
        const Sensor sensor = batterySensors(machine.root()).front();
        Integrator integrator(sensor);
        machine.battery("BAT0", "Charging", "40000000");
        QVERIFY(!integrator.read(1));
        machine.battery("BAT0", "Discharging", "9000000");
        QCOMPARE(integrator.read(10).value_or(0), 9.0);
        QVERIFY(!integrator.result().watts);
        VERIFY_CONTAINS(integrator.result().reason, "unplug the charger");
    }

    void readsTheProcessorsClockAndTemperature()
    {
        const Machine machine;
        machine.set("../proc", {{"cpuinfo", "cpu family\t: 6\ncpu MHz\t\t: 800.0\n\ncpu MHz\t\t: 2100.5"}});
        machine.set("class/thermal/thermal_zone0", {{"type", "iwlwifi_1"}, {"temp", "90000"}});
        machine.set("class/thermal/thermal_zone1", {{"type", "cpu-thermal"}, {"temp", "48500"}});
        Reading reading = machine.sample().readings.back();
        QCOMPARE(reading.clockMhz.value_or(0), 2100.5);
        QCOMPARE(reading.celsius.value_or(0), 48.5);

        machine.set("devices/system/cpu/cpufreq/policy0", {{"scaling_cur_freq", "400000"}});
        machine.set("devices/system/cpu/cpufreq/policy1", {{"scaling_cur_freq", "3900000"}});
        machine.hwmon(
            3, {{"name", "k10temp"}, {"temp1_input", "81000"}, {"temp2_label", "Tdie"}, {"temp2_input", "61000"}});
        reading = machine.sample().readings.back();
        QCOMPARE(reading.clockMhz.value_or(0), 3900.0);
        QCOMPARE(reading.celsius.value_or(0), 61.0);
        QVERIFY(!machine.sample(card("Intel Arc")).readings.back().celsius);
    }
};

QTEST_APPLESS_MAIN(TestPower)
#include "tst_power.moc"
