#include "ui/dialogs/boards_dialog.h"

#include "engine/remote/address.h"
#include "engine/remote/client/remote_engine.h"
#include "ui/session/paths.h"
#include "ui/widgets/labels.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace weedscope::ui {
namespace {

template <class Widget> Widget* named(Widget* widget, const char* name)
{
    widget->setObjectName(name);
    return widget;
}

std::filesystem::path fileIn(const QLineEdit& field)
{
    QString text = field.text().trimmed();
    if (text.startsWith("~/"))
        text.replace(0, 1, QDir::homePath());
    return text.isEmpty() ? "" : toPath(QFileInfo(text).absoluteFilePath());
}

// The engine's messages name options, which are fields here.
QString forTheDialog(const char* message)
{
    QString text = QString::fromUtf8(message).remove(" (--token-file)");
    text.replace("with --token-file", BoardsDialog::tr("as the token file"));
    text.replace("--trust", BoardsDialog::tr("the field Certificate"));
    return text;
}

} // namespace

BoardsDialog::BoardsDialog(Boards& boards, QWidget* parent)
    : QDialog(parent)
    , m_boards(boards)
    , m_address(named(new QLineEdit, "boardAddress"))
    , m_token(named(new QLineEdit, "boardToken"))
    , m_certificate(named(new QLineEdit, "boardCertificate"))
    , m_test(named(new QPushButton(tr("&Test the connection")), "testBoard"))
    , m_add(named(new QPushButton, "addBoard"))
    , m_result(named(plainLabel({}), "boardResult"))
    , m_list(named(new QListWidget, "boards"))
    , m_remove(named(new QPushButton(tr("&Remove")), "removeBoard"))
{
    setWindowTitle(tr("Boards"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(headingLabel(tr("Add a board"), 1));
    layout->addWidget(makeForm());
    layout->addWidget(headingLabel(tr("Your boards"), 1));
    layout->addWidget(makeList(), 1);
    layout->addWidget(buttons);
    for (QPushButton* button : findChildren<QPushButton*>())
        button->setAutoDefault(false);
    m_add->setDefault(true);
    resize(640, 520);

    connect(&boards, &Boards::changed, this, &BoardsDialog::listBoards, Qt::QueuedConnection);
    connect(&boards, &Boards::noted, m_result, &QLabel::setText);
    connect(&boards, &Boards::failed, m_result, &QLabel::setText);
    listBoards();
}

QLayout* BoardsDialog::fileRow(QLineEdit* field, const QString& title)
{
    auto* browse = new QPushButton(tr("Choose…"));
    browse->setAccessibleName(title);
    connect(browse, &QPushButton::clicked, this, [=, this] {
        if (const QString file = QFileDialog::getOpenFileName(this, title, field->text()); !file.isEmpty())
            field->setText(file);
    });
    auto* row = new QHBoxLayout;
    row->addWidget(field);
    row->addWidget(browse);
    return row;
}

QWidget* BoardsDialog::makeForm()
{
    m_address->setPlaceholderText(tr("Such as http://192.168.1.50:8000"));
    m_token->setPlaceholderText(tr("If the board asks for a token"));
    m_token->setAccessibleName(tr("Token file"));
    m_certificate->setPlaceholderText(tr("For https, if the board signed its own"));
    m_certificate->setAccessibleName(tr("Certificate"));
    m_result->setText(tr("A board runs weedscope-board. A Triton or KServe server will do too."));
    m_result->setAlignment(Qt::AlignTop);
    m_result->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_result->setMinimumHeight(3 * fontMetrics().lineSpacing());
    connect(m_address, &QLineEdit::textChanged, this, &BoardsDialog::showState);
    connect(m_add, &QPushButton::clicked, this, &BoardsDialog::add);
    connect(m_test, &QPushButton::clicked, this, [this] {
        if (const std::optional<Board> board = entered())
            test(*board);
    });

    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->addRow(tr("A&ddress"), m_address);
    form->addRow(tr("Token file"), fileRow(m_token, tr("Choose the token file")));
    form->addRow(tr("Certificate"), fileRow(m_certificate, tr("Choose the certificate")));
    auto* actions = new QHBoxLayout;
    actions->addWidget(m_test);
    actions->addWidget(m_add);
    actions->addStretch();
    form->addRow(QString(), actions);
    form->addRow(QString(), m_result);
    for (QWidget* before = m_address; QWidget * next : page->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        if (next->focusPolicy() != Qt::NoFocus && next != m_address && next != m_result)
            setTabOrder(std::exchange(before, next), next);
    return page;
}

QWidget* BoardsDialog::makeList()
{
    m_list->setAccessibleName(tr("Your boards"));
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(m_list, &QListWidget::itemSelectionChanged, this, &BoardsDialog::showSelected);
    connect(m_list, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        if (std::optional<Board> board = known(item->data(Qt::UserRole).toString().toStdString())) {
            board->shares = item->checkState() == Qt::Checked;
            m_boards.put(*board);
        }
        if (const std::vector<EngineListing> engines = m_boards.engines(); engines.size() > m_boards.all().size())
            Q_EMIT m_boards.offered(QString::fromStdString(engines.back().id));
    });
    connect(m_remove, &QPushButton::clicked, this, [this] {
        if (const std::optional<Board> board = selected()) {
            m_lane.supersede([](const Progress& /*progress*/) { return [] {}; });
            m_boards.remove(board->address);
            m_result->setText(tr("Removed %1.").arg(board->title()));
        }
    });
    auto* simulate = named(new QPushButton(tr("Start a &simulated board")), "simulateBoard");
    simulate->setToolTip(tr("Runs the FPGA's circuit in a simulator on this computer, until the window closes"));
    connect(simulate, &QPushButton::clicked, &m_boards, &Boards::startSimulated);

    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->addWidget(m_list, 0, 0, 1, 3);
    grid->addWidget(plainLabel(tr("Tick two or more, and they share a run as one engine.")), 1, 0, 1, 3);
    grid->addWidget(simulate, 2, 0);
    grid->addWidget(m_remove, 2, 2);
    grid->setColumnStretch(1, 1);
    return page;
}

std::optional<Board> BoardsDialog::known(const std::string& address) const
{
    const std::vector<Board> boards = m_boards.all();
    const auto found = std::ranges::find(boards, address, &Board::address);
    return found == boards.end() ? std::nullopt : std::optional(*found);
}

std::optional<Board> BoardsDialog::selected() const
{
    const QList<QListWidgetItem*> items = m_list->selectedItems();
    return items.isEmpty() ? std::nullopt : known(items[0]->data(Qt::UserRole).toString().toStdString());
}

std::optional<Board> BoardsDialog::entered()
try {
    const std::string text = m_address->text().trimmed().toStdString();
    const std::vector<remote::Address> addresses =
        remote::addressesOf(remote::namesServers(text) ? text : "http://" + text);
    if (addresses.size() > 1)
        throw Error(tr("add boards one by one, and then tick those that are to share a run").toStdString());
    Board board = known(addresses[0].text()).value_or(Board{addresses[0].text()});
    board.remembered = true;
    board.files = {fileIn(*m_token), fileIn(*m_certificate)};
    return board;
} catch (const Error& error) {
    m_result->setText(tr("That will not do: %1.").arg(forTheDialog(error.what())));
    m_address->setFocus();
    return std::nullopt;
}

void BoardsDialog::add()
{
    const std::optional<Board> board = entered();
    if (!board)
        return;
    m_boards.put(*board);
    m_address->setText(QString::fromStdString(board->address));
    Q_EMIT m_boards.offered(m_address->text());
    test(*board, tr("It is in the list all the same."));
}

void BoardsDialog::test(const Board& board, const QString& afterFailure)
{
    const QString address = QString::fromStdString(board.address);
    m_result->setText(tr("Calling %1…").arg(address));
    m_lane.supersede([=, this](const Progress& progress) -> Lane::News {
        try {
            return [=, this, found = remote::testConnection(board.address, board.files, progress.stop)] {
                QStringList lines = {tr("Connected to %1. A round trip takes %L2 ms.")
                                         .arg(QString::fromStdString(found.device.name))
                                         .arg(found.roundTripMs, 0, 'f', 2)};
                QStringList models;
                std::ranges::transform(found.models, std::back_inserter(models), &QString::fromStdString);
                if (!models.isEmpty())
                    lines << tr("Models: %1.").arg(models.join(", "));
                if (found.device.timeOrigin == Origin::Simulated)
                    lines << tr("Its times are simulated.");
                if (std::optional<Board> listed = known(board.address)) {
                    listed->device = found.device.name;
                    m_boards.put(*listed);
                }
                m_result->setText(lines.join('\n'));
            };
        } catch (const Error& error) {
            return [=, this, reason = forTheDialog(error.what())] {
                m_result->setText(tr("No connection to %1: %2. %3").arg(address, reason, afterFailure));
            };
        }
    });
}

void BoardsDialog::listBoards()
{
    const std::optional<Board> chosen = selected();
    const QSignalBlocker quiet(m_list);
    m_list->clear();
    for (const Board& board : m_boards.all()) {
        auto* item = new QListWidgetItem(board.title(), m_list);
        item->setData(Qt::UserRole, QString::fromStdString(board.address));
        item->setCheckState(board.shares ? Qt::Checked : Qt::Unchecked);
        if (chosen && chosen->address == board.address)
            m_list->setCurrentItem(item);
    }
    showState();
}

void BoardsDialog::showSelected()
{
    if (const std::optional<Board> board = selected()) {
        m_address->setText(QString::fromStdString(board->address));
        m_token->setText(toText(board->files.tokenFile));
        m_certificate->setText(toText(board->files.certificateFile));
    }
    showState();
}

void BoardsDialog::showState()
{
    const QString address = m_address->text().trimmed();
    m_test->setEnabled(!address.isEmpty());
    m_add->setEnabled(!address.isEmpty());
    m_add->setText(known(address.toStdString()) ? tr("S&ave") : tr("&Add"));
    m_remove->setEnabled(selected().has_value());
}

} // namespace weedscope::ui
