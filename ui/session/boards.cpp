#include "ui/session/boards.h"

#include "engine/remote/address.h"
#include "engine/remote/client/caller.h"
#include "ui/session/paths.h"
#include "ui/session/simulated_board.h"

#include <QSettings>

namespace weedscope::ui {

QString Board::title() const
{
    const QString place = QString::fromStdString(address).remove("http://").replace(',', " + ");
    // The place first, or a narrow list would show it as an engine of this machine.
    return device.empty() ? place : Boards::tr("%1 – %2").arg(place, QString::fromStdString(device));
}

Boards::Boards() : m_simulated(std::make_unique<SimulatedBoard>())
{
    connect(m_simulated.get(), &SimulatedBoard::started, this, [this](const QString& address) {
        put({address.toStdString(), {m_simulated->tokenFile()}, tr("Simulated board").toStdString()});
        Q_EMIT offered(address);
        Q_EMIT noted(tr("The simulated board is running, and is the chosen engine."));
    });
    connect(m_simulated.get(), &SimulatedBoard::ended, this, [this](const QString& address, const QString& reason) {
        remove(address.toStdString());
        Q_EMIT noted({});
        Q_EMIT failed(tr("The simulated board is not running: %1").arg(reason));
    });
}

Boards::~Boards() = default;

void Boards::keepIn(QSettings& settings)
{
    std::vector<Board> boards;
    for (const QVariant& stored : settings.value("boards").toList()) {
        const QVariantMap board = stored.toMap();
        try {
            boards.push_back({remote::usualServerId(board["address"].toString().toStdString()),
                              {toPath(board["tokenFile"].toString()), toPath(board["certificateFile"].toString())},
                              board["device"].toString().toStdString(),
                              board["shares"].toBool()});
        } catch (const Error& error) {
            qWarning("a remembered board is left out: %s", error.what());
        }
    }
    replace(std::move(boards));
    m_settings = &settings;
}

std::vector<Board> Boards::all() const
{
    const std::scoped_lock lock(m_mutex);
    return m_boards;
}

void Boards::replace(std::vector<Board> boards)
{
    QVariantList stored;
    for (const Board& board : boards)
        if (board.remembered)
            stored << QVariantMap{{"address", QString::fromStdString(board.address)},
                                  {"tokenFile", toText(board.files.tokenFile)},
                                  {"certificateFile", toText(board.files.certificateFile)},
                                  {"device", QString::fromStdString(board.device)},
                                  {"shares", board.shares}};
    if (m_settings != nullptr)
        m_settings->setValue("boards", stored);
    {
        const std::scoped_lock lock(m_mutex);
        m_boards = std::move(boards);
    }
    Q_EMIT changed();
}

std::vector<EngineListing> Boards::engines() const
{
    std::vector<EngineListing> engines;
    std::string shared;
    int sharing = 0;
    for (const Board& board : all()) {
        engines.push_back({board.address, board.title().toStdString(), {}});
        if (board.shares)
            shared += (sharing++ > 0 ? "," : "") + board.address;
    }
    if (sharing > 1)
        engines.push_back({remote::usualServerId(shared), tr("%L1 boards together").arg(sharing).toStdString(), {}});
    return engines;
}

void Boards::put(const Board& board)
{
    std::vector<Board> boards = all();
    const auto known = std::ranges::find(boards, board.address, &Board::address);
    if (known != boards.end() && known->files != board.files && board.address == m_borrowed.address) {
        const std::scoped_lock lock(m_mutex);
        m_borrowed = {};
    }
    Board& listed = known == boards.end() ? boards.emplace_back() : *known;
    listed = board;
    listed.remembered &= board.address != m_simulated->address().toStdString();
    replace(std::move(boards));
}

void Boards::remove(const std::string& address)
{
    if (address == m_simulated->address().toStdString())
        m_simulated->stop();
    std::vector<Board> boards = all();
    std::erase_if(boards, [&](const Board& board) { return board.address == address; });
    replace(std::move(boards));
}

void Boards::borrow(const std::string& id, const EngineOptions& files)
{
    if (files != EngineOptions()) {
        const std::scoped_lock lock(m_mutex);
        m_borrowed = {id, files};
    }
    if (std::ranges::count(engines(), id, &EngineListing::id) == 0)
        put({.address = id, .files = files, .remembered = false});
}

EngineOptions Boards::filesFor(const std::string& address) const
{
    const std::scoped_lock lock(m_mutex);
    const auto found = std::ranges::find(m_boards, address, &Board::address);
    const bool isListedAlone = found != m_boards.end() && !found->remembered;
    if (!isListedAlone &&
        QString::fromStdString(m_borrowed.address).split(',').contains(QString::fromStdString(address)))
        return m_borrowed.files;
    return found == m_boards.end() ? EngineOptions() : found->files;
}

void Boards::startSimulated()
{
    if (const QString address = m_simulated->address(); !address.isEmpty()) {
        Q_EMIT offered(address);
        Q_EMIT noted(tr("The simulated board is running, and is the chosen engine."));
        return;
    }
    Q_EMIT noted(tr("Starting the simulated board…"));
    m_simulated->start(m_simulatedEngine);
}

Jobs Boards::around(Jobs jobs)
{
    const auto callerFor = [this](const std::stop_token& stop) {
        return remote::Caller{stop, [this](const std::string& text) { Q_EMIT noted(QString::fromStdString(text)); },
                              [this](const std::string& address) { return filesFor(address); }};
    };
    jobs.classify = [=, this, job = jobs.classify](const RunRequest& request, const RunListener& listener,
                                                   const std::stop_token& stop) {
        const remote::CallerScope caller(callerFor(stop));
        try {
            return job(request, listener, stop);
        } catch (const Error&) {
            if (remote::namesServers(request.choice.engine) && !stop.stop_requested())
                Q_EMIT noted(tr("What was named is kept. Go on when the board is back, or with another engine."));
            throw;
        }
    };
    jobs.bench.bench = [=, job = jobs.bench.bench](const BenchRequest& request, const BenchListener& listener,
                                                   const Progress& progress) {
        const remote::CallerScope caller(callerFor(progress.stop));
        job(request, listener, progress);
    };
    jobs.watch = [=, job = jobs.watch](const WatchRequest& request, const WatchListener& listener,
                                       const std::stop_token& stop) {
        const remote::CallerScope caller(callerFor(stop));
        job(request, listener, stop);
    };
    jobs.bench.check = [=, job = jobs.bench.check](const CheckRequest& request, const Progress& progress) {
        const remote::CallerScope caller(callerFor(progress.stop));
        return job(request, progress);
    };
    return jobs;
}

} // namespace weedscope::ui
