#include "engine/position/position_source.h"
#include "engine/position/reports.h"
#include "tests/video/support.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <termios.h>

#include <csignal>
#include <numeric>

using namespace weedscope;
using namespace weedscope::test;
using namespace std::chrono_literals;
using position::parseGpsd;
using position::parseNmea;

namespace {

std::string sentence(const std::string& body)
{
    return fmt::format("${}*{:02X}\r\n", body, std::accumulate(body.begin(), body.end(), 0, std::bit_xor()));
}

/// At 19.5 S, 146.75 E and some thousandths of a minute, going east at 10 km/h.
std::string driving(const std::string& time, int thousandths = 0)
{
    const std::string place = fmt::format("1930.000,S,14645.{:03},E", thousandths);
    return sentence("GNRMC," + time + ",A," + place + ",5.4,90.0,040127,,,A") +
           sentence("GNGGA," + time + "," + place + ",1,09,0.9,40.0,M,60.0,M,,");
}

bool near(double value, double expected)
{
    return std::abs(value - expected) < 1e-3;
}

bool isDriving(const PositionSource& source)
{
    const std::optional<Fix> fix = source.status().fix;
    return fix && near(fix->position.latitude, -19.5) && near(fix->position.longitude, 146.75) &&
           near(fix->metresPerSecond.value_or(0), 2.778) && fix->heading == 90;
}

bool says(const PositionSource& source, const std::string& reason)
{
    return eventually([&] { return source.status().reason == reason; }) && !source.status().fix;
}

/// Sends a receiver's sentences until the source has them.
bool feed(int descriptor, const PositionSource& source)
{
    int second = 0;
    return eventually([&] {
        const std::string text = driving(fmt::format("12{:02}{:02}.00", second / 60, second % 60));
        ++second;
        std::this_thread::sleep_for(50ms);
        return ::write(descriptor, text.data(), text.size()) > 0 && isDriving(source);
    });
}

struct SerialPort {
    Descriptor farEnd{::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK)};
    std::string device = ::unlockpt(farEnd.number()) == 0 ? ::ptsname(farEnd.number()) : "";
};

} // namespace

class TestPositions : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private Q_SLOTS:
    void initTestCase() { std::signal(SIGPIPE, SIG_IGN); }

    void sentencesAreRead()
    {
        const auto rmc = parseNmea("$GPRMC,123519,A,4807.038,N,01131.000,W,022.4,084.4,230394,003.1,W*78");
        QVERIFY(rmc && !rmc->isVoid && rmc->position);
        QCOMPARE(rmc->position->latitude, 48.1173);
        QCOMPARE(rmc->position->longitude, -(11 + 31.0 / 60));
        QVERIFY(near(*rmc->metresPerSecond, 11.5236));
        QCOMPARE(*rmc->heading, 84.4);
        QCOMPARE(*rmc->secondOfDay, 12 * 3600 + 35 * 60 + 19);
        QCOMPARE(*parseNmea("NMEA," + sentence("BDVTG,54.7,T,,M,5.4,N,10.8,K,A") + ",1798000000")->metresPerSecond,
                 3.0);
        QVERIFY(parseNmea(sentence("GAGGA,1,0100.0,N,00200.0,E,4,,,,,,,,"))->position == (Position{1, 2}));
    }

    void whatIsVoidOrWrongGivesNoPosition()
    {
        for (const char* body : {"GPRMC,1,V,0100.0,N,00200.0,E,,,,,", "GPRMC,1,A,0100.0,N,00200.0,E,,,,,,N",
                                 "GPGGA,1,0100.0,N,00200.0,E,0", "GPGGA"})
            QVERIFY2(parseNmea(sentence(body))->isVoid, body);
        for (const char* place : {"0160.0,N,00200.0,E", "9100.0,N,00200.0,E", "0100.0,E,00200.0,N", "nan,N,00200.0,E",
                                  "-0100.0,N,00200.0,E", "0000.0,N,00000.0,E", ",,,"})
            QVERIFY2(!parseNmea(sentence(fmt::format("GPGGA,1,{},1", place)))->position, place);
        for (const std::string& line :
             {std::string("$GPGGA,1,0100.0,N,00200.0,E,1*00"), std::string("$GPGGA,1,0100.0,N,002"), std::string("*$"),
              std::string(), sentence("PGRMC,A,218.8,100"), sentence("GPVTG,0,T,,M,0,N,0,K,N")})
            QVERIFY2(!parseNmea(line), line.c_str());
        QVERIFY(parseGpsd(R"({"class":"TPV","mode":1,"lat":1,"lon":2})")->isVoid);
        QVERIFY(!parseGpsd(R"({"class":"TPV","mode":3,"lat":"1","lon":2})")->position);
        QVERIFY(!parseGpsd(R"({"class":"SKY"})") && !parseGpsd("[1]") && !parseGpsd("{"));
    }

    void aFixIsCarriedOnToAnotherMoment()
    {
        const Fix fix{{-19.5, 146.75}, 3, 90, std::chrono::steady_clock::now()};
        const Offset moved = LocalPlane(fix.position).offsetOf(fix.positionAt(fix.arrival + 500ms));
        QVERIFY(near(moved.east, 1.5) && near(moved.north, 0));
    }

    void aSerialReceiverLosesItsFixAndFallsSilent()
    {
        const SerialPort port;
        const PositionSource source(port.device + "@38400", 500ms);
        QVERIFY(feed(port.farEnd.number(), source));
        termios settings{};
        QVERIFY(::tcgetattr(port.farEnd.number(), &settings) == 0 && ::cfgetispeed(&settings) == B38400);
        QVERIFY(says(source, "the last fix is too old"));
        QVERIFY(feed(port.farEnd.number(), source));
        const std::string lost = sentence("GNRMC,120100.00,V,,,,,,,040127,,,N");
        QVERIFY(::write(port.farEnd.number(), lost.data(), lost.size()) > 0);
        QVERIFY(says(source, "the receiver has no fix"));
    }

    void aSocketAndAFifoAreOpenedAgain()
    {
        const Listener listener;
        const std::string fifo = m_scratch.path("fifo");
        QCOMPARE(::mkfifo(fifo.c_str(), 0600), 0);
        for (const std::string& address : {"tcp://" + listener.place(), fifo}) {
            const PositionSource source(address, 300ms);
            for (int run = 0; run < 2; ++run) {
                int opened = -1;
                QVERIFY(eventually([&] {
                    opened = address == fifo ? ::open(fifo.c_str(), O_WRONLY | O_NONBLOCK) : listener.accept();
                    return opened >= 0;
                }));
                QVERIFY(feed(Descriptor(opened).number(), source));
                QVERIFY(says(source, "the connection was closed"));
            }
        }
    }

    void aLogPlaysAtItsOwnPaceThroughMidnight()
    {
        const auto start = std::chrono::steady_clock::now();
        const PositionSource source(
            m_scratch.write("log.nmea", "junk\n" + driving("235959.80") + driving("000000.20", 6)), 1h);
        QVERIFY(eventually([&] { return source.status().fix && source.status().fix->position.longitude > 146.75005; }));
        QVERIFY(source.status().fix->arrival - start > 390ms);
        QVERIFY(says(PositionSource(m_scratch.write("notes.txt", "no sentences")),
                     "the file has no RMC or GGA sentence with a right checksum"));
    }

    void theRealGpsdIsFollowedThroughARestart()
    {
        const std::string port = std::to_string(Listener().port());
        const PositionSource source("gpsd://127.0.0.1:" + port, 300ms);
        for (int run = 0; run < 2; ++run) {
            QVERIFY(says(source, "Connection refused"));
            // gpsd never passes a pseudo-terminal's time on to the machine's clock.
            const SerialPort receiver;
            Helper gpsd("/usr/sbin/gpsd --foreground --nowait --readonly -S " + port + " " + receiver.device);
            QVERIFY(feed(receiver.farEnd.number(), source));
            gpsd.terminate();
            QVERIFY(gpsd.waitForFinished());
        }
    }

    void badAddressesAreRefused()
    {
        VERIFY_CONTAINS(errorOf([] { PositionSource("udp://127.0.0.1:1"); }), "positions come from gpsd");
        VERIFY_CONTAINS(errorOf([] { PositionSource("tcp://127.0.0.1"); }), "HOST:PORT");
        VERIFY_CONTAINS(errorOf([] { PositionSource("/dev/null@1234"); }), "baud rate");
        VERIFY_CONTAINS(errorOf([&] { PositionSource(m_scratch.path("absent.nmea")); }), "absent.nmea: No such file");
    }
};

QTEST_GUILESS_MAIN(TestPositions)
#include "tst_positions.moc"
