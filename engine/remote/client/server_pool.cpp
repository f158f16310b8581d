#include "engine/remote/client/server_pool.h"

#include "engine/core/progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>

namespace weedscope::remote {
namespace {

constexpr std::chrono::milliseconds retryPause(250);
// A request of about this long keeps progress lively, and makes a stall easy to tell from work.
constexpr double longestPortionMs = 1000;
constexpr int usualPortion = 32;
constexpr double newTimesWeight = 0.3;
// A server too slow to be worth a share gets one picture after this many times its time, in case it has recovered.
constexpr double restBeforeTrial = 50;

} // namespace

std::size_t ServerPool::Member::portion() const
{
    const std::size_t wanted = std::max(usualPortion, model->greeting().device.usefulBatch);
    const auto inTime = static_cast<std::size_t>(longestPortionMs / std::max(msPerPicture, 0.001));
    return std::clamp<std::size_t>(inTime, 1, std::min(wanted, model->largestBatch()));
}

ServerPool::ServerPool(const std::vector<Address>& addresses, ModelFile model, const EngineOptions& options,
                       Caller caller)
    : m_file(std::move(model))
    , m_caller(std::move(caller))
    , m_callerStops(m_caller.stop, [this] { m_stop.request_stop(); })
{
    for (const Address& address : addresses)
        m_members.push_back({std::make_shared<Link>(
            address, m_caller.filesFor ? m_caller.filesFor(address.text()) : options, m_stop.get_token())});
    std::vector<std::future<void>> meetings;
    for (Member& member : m_members)
        meetings.push_back(std::async(std::launch::async, [&] { meet(member); }));
    std::ranges::for_each(meetings, &std::future<void>::get);
    if (m_stop.stop_requested())
        throw Cancelled();
    for (const Member& member : m_members)
        if (member.model)
            m_joined.push_back({member.link, member.model->greeting()});
    if (m_joined.empty() || std::ranges::any_of(m_members, &Member::refuses))
        throw Error(troubles());
    if (m_joined.size() < m_members.size())
        note(troubles() + "; the other servers go on");
    for (Member& member : m_members)
        member.watcher = std::jthread([&] { watch(member); });
}

void ServerPool::note(const std::string& text) const
{
    if (m_caller.note && !m_stop.stop_requested())
        m_caller.note(text);
}

std::string ServerPool::troubles() const
{
    std::string text;
    for (const Member& member : m_members)
        if (!member.trouble.empty())
            text += fmt::format("{}{}: {}", text.empty() ? "" : "; ", member.link->address().text(), member.trouble);
    return text;
}

void ServerPool::meet(Member& member)
{
    ++m_meetings;
    try {
        auto model = std::make_shared<const ServedModel>(*member.link, m_file);
        const std::scoped_lock lock(m_mutex);
        member.msPerPicture = model->msPerPicture();
        member.model = std::move(model);
        member.trouble.clear();
        member.refuses = false;
    } catch (const std::exception& error) {
        const std::scoped_lock lock(m_mutex);
        member.trouble = error.what();
        member.refuses = dynamic_cast<const Unreachable*>(&error) == nullptr;
    }
    m_changed.notify_all();
}

// What comes back may be another program with another model, so it is met afresh.
void ServerPool::watch(Member& member)
{
    const std::stop_token stop = m_stop.get_token();
    std::unique_lock lock(m_mutex);
    while (m_changed.wait(lock, stop, [&] { return !member.model; }) && !stop.stop_requested()) {
        m_changed.wait_for(lock, stop, retryPause, [] { return false; });
        lock.unlock();
        meet(member);
        lock.lock();
        if (member.model)
            note(member.link->address().text() + " is back");
    }
}

void ServerPool::lose(const Turn& turn, const std::string& trouble)
{
    Member& member = *turn.member;
    // Another request may have found that out, and the server even be back.
    if (member.model != turn.model)
        return;
    member.model.reset();
    member.trouble = trouble;
    m_changed.notify_all();
    const bool alone = std::ranges::none_of(m_members, [](const Member& each) { return each.model != nullptr; });
    note(fmt::format("{}: {}; {}", member.link->address().text(), trouble,
                     alone
                         ? fmt::format("trying again for {:g} s", static_cast<double>(m_patience.retry.count()) / 1000)
                         : "the other servers go on"));
}

std::size_t ServerPool::usefulBatch() const
{
    const std::scoped_lock lock(m_mutex);
    std::size_t pictures = 0;
    for (const Member& member : m_members)
        pictures += member.model ? 2 * member.portion() : 0;
    return std::max<std::size_t>(1, pictures);
}

void ServerPool::awaitServer(std::unique_lock<std::mutex>& lock, std::optional<Clock::time_point>& deadline)
{
    const auto anyIsUp = [this] {
        return std::ranges::any_of(m_members, [](const Member& member) { return member.model != nullptr; });
    };
    const auto allRefuse = [this] { return std::ranges::all_of(m_members, &Member::refuses); };
    if (!anyIsUp()) {
        deadline = deadline.value_or(Clock::now() + m_patience.retry);
        m_changed.wait_until(lock, m_stop.get_token(), *deadline, [&] { return anyIsUp() || allRefuse(); });
    }
    if (m_stop.stop_requested())
        throw Cancelled();
    if (allRefuse())
        throw Error(troubles());
    if (!anyIsUp())
        throw Error(fmt::format("{}; gave up after trying again for {:g} s", troubles(),
                                static_cast<double>(m_patience.retry.count()) / 1000));
}

// Each picture goes to the server that would finish it first.
std::vector<ServerPool::Turn> ServerPool::plan(Range range, std::size_t depth)
{
    std::vector<Turn> shares;
    for (Member& member : m_members)
        if (member.model)
            shares.push_back({&member, member.model, {}, member.portion()});
    const auto finishMs = [](const Turn& turn) {
        const Member& member = *turn.member;
        const bool isDue =
            member.picturesGiven == 0 &&
            member.sinceGiven.elapsedMs() > std::max(longestPortionMs, restBeforeTrial * member.msPerPicture);
        return isDue ? 0 : static_cast<double>(member.picturesGiven + 1) * member.msPerPicture;
    };
    for (std::size_t picture = 0; picture < range.count; ++picture) {
        Turn& soonest = *std::ranges::min_element(shares, {}, finishMs);
        ++soonest.range.count;
        ++soonest.member->picturesGiven;
    }
    std::vector<Turn> turns;
    for (const Turn& share : shares) {
        std::size_t left = share.range.count;
        for (std::size_t lanes = std::min(depth, (left + share.portion - 1) / share.portion); lanes > 0; --lanes) {
            const Range part{range.first, left / lanes};
            turns.push_back({share.member, share.model, part, share.portion});
            share.member->sinceGiven = {};
            range.first += part.count;
            left -= part.count;
        }
    }
    return turns;
}

Range ServerPool::take(const Turn& turn, const Work& work)
{
    Member& member = *turn.member;
    Range left = turn.range;
    std::unique_lock lock(m_mutex);
    while (left.count > 0 && member.model == turn.model) {
        const Range part{left.first, std::min(left.count, turn.portion)};
        const auto queued = static_cast<double>(member.picturesSent += part.count);
        const std::chrono::milliseconds expected(static_cast<std::int64_t>(4 * queued * member.msPerPicture));
        const Stopwatch watch;
        lock.unlock();
        try {
            work(*turn.model, part, expected);
            lock.lock();
            member.msPerPicture += newTimesWeight * (watch.elapsedMs() / queued - member.msPerPicture);
            left = {left.first + part.count, left.count - part.count};
        } catch (const Error& error) {
            lock.lock();
            lose(turn, error.what());
        }
        member.picturesSent -= part.count;
    }
    member.picturesGiven -= turn.range.count;
    return left;
}

void ServerPool::share(std::size_t count, std::size_t depth, const Work& work)
{
    std::vector<Range> undone = {{0, count}};
    std::optional<Clock::time_point> deadline;
    while (!undone.empty()) {
        const Range range = undone.back();
        undone.pop_back();
        if (range.count == 0)
            continue;
        std::unique_lock lock(m_mutex);
        awaitServer(lock, deadline);
        const std::vector<Turn> turns = plan(range, depth);
        lock.unlock();

        // This thread takes a turn itself, so a small batch costs no hand-over.
        std::vector<std::future<Range>> others;
        for (const Turn& turn : std::span(turns).subspan(1))
            others.push_back(std::async(std::launch::async, [&] { return take(turn, work); }));
        std::size_t left = undone.emplace_back(take(turns[0], work)).count;
        for (std::future<Range>& other : others)
            left += undone.emplace_back(other.get()).count;

        lock.lock();
        if (left < range.count)
            deadline.reset();
        else if (!deadline)
            deadline = Clock::now() + m_patience.retry;
        // Servers that greet well and then fail every request could otherwise take turns at it for ever.
        else if (Clock::now() > *deadline && !troubles().empty() && !m_stop.stop_requested())
            throw Error(troubles());
    }
}

} // namespace weedscope::remote
