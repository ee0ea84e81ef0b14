/* Reads the PTX that nvcc writes. */
#include "memory.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace ptx
{

Program program;

bool Instruction::has(const char *modifier) const
{
    return std::find(modifiers.begin(), modifiers.end(), modifier) != modifiers.end();
}

bool Instruction::has_only(const char *known) const
{
    const std::string list = std::string(" ") + known + " ";
    return std::all_of(modifiers.begin(), modifiers.end(), [&](const std::string &modifier) {
        return list.find(" " + modifier + " ") != std::string::npos;
    });
}

namespace
{

struct Token {
    std::string text;
    int line;
};

bool starts_with(const char *text, const char *prefix)
{
    return std::strncmp(text, prefix, std::strlen(prefix)) == 0;
}

const char *end_of_token(const char *start)
{
    const char *end = start + 1;
    if (*start == '"')
        return std::strchr(end, '"') + 1;
    if (std::isalnum(*start) || std::strchr("_$%.-", *start))
        while (std::isalnum(*end) || (*end && std::strchr("_$.", *end)) ||
               (*end == ':' && (end[1] == ':' || end[-1] == ':')))
            end++;
    return end;
}

std::vector<Token> tokenize(const char *text)
{
    std::vector<Token> tokens;
    for (int line = 1; *text;) {
        if (std::isspace(*text)) {
            line += *text++ == '\n';
        } else if (starts_with(text, "//") || starts_with(text, ".loc\t") ||
                   starts_with(text, ".file") || starts_with(text, ".target")) {
            text += std::strcspn(text, "\n");
        } else {
            const char *end = end_of_token(text);
            tokens.push_back({std::string(text, end), line});
            text = end;
        }
    }
    return tokens;
}

bool parse_type(const std::string &word, Type &type)
{
    static const std::map<std::string, Type> types = [] {
        std::map<std::string, Type> all = {{"pred", {Kind::bits, 1}},
                                           {"bf16", {Kind::bfloat, 16}},
                                           {"bf16x2", {Kind::bfloat, 16, true}},
                                           {"f16x2", {Kind::ieee_float, 16, true}}};
        for (const int bits : {8, 16, 32, 64}) {
            all["b" + std::to_string(bits)] = {Kind::bits, bits};
            all["u" + std::to_string(bits)] = {Kind::unsigned_int, bits};
            all["s" + std::to_string(bits)] = {Kind::signed_int, bits};
            all["f" + std::to_string(bits)] = {Kind::ieee_float, bits};
        }
        return all;
    }();
    const auto found = types.find(word);
    if (found != types.end())
        type = found->second;
    return found != types.end();
}

/* Sorts the parts of "ld.shared.v4.f32" into the opcode, the space, modifiers and types. */
void split_mnemonic(Instruction &x)
{
    for (size_t start = 0, end = 0; start <= x.text.size(); start = end + 1) {
        end = std::min(x.text.find('.', start), x.text.size());
        const std::string part = x.text.substr(start, end - start);
        Type type;
        if (start == 0)
            x.opcode = part;
        else if (parse_type(part, type))
            x.types.push_back(type);
        else if (part == "shared" || part == "shared::cta")
            x.space = Space::shared;
        else if (part == "local" || part == "param")
            x.space = Space::local;
        else if (part != "global" && part != "const")
            x.modifiers.push_back(part);
        else if (x.space == Space::generic) /* cp.async names its destination's space first */
            x.space = Space::global;
    }
    if (!x.types.empty())
        x.type = x.types[0];
}

class Parser
{
public:
    explicit Parser(const char *text) : tokens(tokenize(text)), scopes(1)
    {
        int reg = TID;
        for (const char *name : {"%tid", "%ntid", "%ctaid", "%nctaid"})
            for (const char *axis : {".x", ".y", ".z"})
                define(std::string(name) + axis).reg = reg++;
        for (const char *name : {"%laneid", "%lanemask_lt", "%dynamic_smem_size", "_"})
            define(name).reg = reg++;
        define("WARP_SZ").value = 32;
    }

    void module()
    {
        while (next < tokens.size()) {
            if (accept(".version") || accept(".address_size"))
                next++;
            else if (peek() == ".func" || peek() == ".entry")
                function();
            else if (!accept(";") && !accept(".visible") && !accept(".weak") && !accept(".extern"))
                variable();
        }
    }

private:
    std::vector<Token> tokens;
    size_t next = 0;
    std::vector<std::map<std::string, Operand>> scopes;
    std::map<std::string, int> labels;
    size_t frame_top = 0;

    const std::string &peek(size_t ahead = 0) const
    {
        if (next + ahead >= tokens.size())
            throw Fault{"the PTX ends in the middle of a statement"};
        return tokens[next + ahead].text;
    }

    const std::string &take()
    {
        const std::string &text = peek();
        next++;
        return text;
    }

    bool accept(const char *text)
    {
        const bool found = peek() == text;
        next += found;
        return found;
    }

    u64 number() { return std::strtoull(take().c_str(), nullptr, 0); }

    Operand &define(const std::string &name) { return scopes.back()[name]; }

    Operand operand()
    {
        Operand result;
        const bool negated = accept("!");
        const std::string &text = peek();
        if (text.size() > 2 && text[0] == '0' && std::strchr("fFdD", text[1])) {
            result.value = std::strtoull(take().c_str() + 2, nullptr, 16);
        } else if (std::isdigit(text[0]) || text[0] == '-') {
            result.value = number();
        } else if (accept("generic")) {
            accept("(");
            result = operand();
            accept(")");
        } else {
            result.name = take();
            for (const auto &scope : scopes)
                if (const auto found = scope.find(text); found != scope.end())
                    result = found->second;
        }
        result.negated = negated;
        if (accept("+"))
            result.value += number();
        return result;
    }

    void initialiser(u64 address, size_t size)
    {
        char *place = host_pointer(address);
        while (peek() != ";")
            if (!accept("{") && !accept("}") && !accept(",")) {
                const u64 value = operand().value;
                std::memcpy(place, &value, size);
                place += size;
            }
    }

    Variable variable()
    {
        if (peek()[0] != '.')
            throw Fault{"cannot parse '" + peek() + "' at PTX line " +
                        std::to_string(tokens[next].line)};
        const std::string space = take();
        size_t align = 1, size = 1, count = 1;
        for (Type type; peek()[0] == '.';)
            if (accept(".align"))
                align = number();
            else if (parse_type(take().substr(1), type))
                size = static_cast<size_t>(type.bits / 8);
        align = std::max(align, size);
        const std::string name = take();
        if (accept("[")) {
            count = peek() == "]" ? 0 : number();
            accept("]");
        }

        Variable v = {0, size * count};
        if (space == ".shared") {
            v.address = count ? allocate_shared(v.bytes, align) : DYNAMIC_SHARED;
        } else if (space == ".global" || space == ".const") {
            v.address = allocate_global(v.bytes, 0);
        } else {
            v.address = (frame_top + align - 1) / align * align;
            frame_top = v.address + v.bytes;
            program.local_bytes = std::max(program.local_bytes, frame_top);
        }
        if (accept("="))
            initialiser(v.address, size);
        define(name).value = v.address;
        return v;
    }

    void registers()
    {
        while (peek()[0] == '.')
            next++;
        do {
            const std::string name = take();
            if (accept("<")) {
                for (u64 k = number(); k-- > 0;)
                    define(name + std::to_string(k)).reg = program.registers++;
                accept(">");
            } else {
                define(name).reg = program.registers++;
            }
        } while (accept(","));
    }

    void instruction()
    {
        Instruction x;
        if (accept("@"))
            x.guard = operand();
        x.line = tokens[next].line;
        x.text = take();
        split_mnemonic(x);
        for (; peek() != ";"; accept(",")) {
            std::vector<Operand> &list = x.operands.emplace_back();
            if (accept("{") || accept("[") || accept("(")) {
                for (; !accept("}") && !accept("]") && !accept(")"); accept(","))
                    list.push_back(operand());
            } else {
                do
                    list.push_back(operand());
                while (accept("|"));
            }
        }
        decode(x);
        program.code.push_back(std::move(x));
    }

    /* What follows a "{". Its variables' room is free again afterwards. */
    void block()
    {
        const size_t top = frame_top;
        scopes.emplace_back();
        while (!accept("}")) {
            if (accept(";"))
                continue;
            if (accept("{")) {
                block();
            } else if (accept(".pragma")) {
                next++;
            } else if (starts_with(peek().c_str(), ".reg")) {
                registers();
            } else if (peek()[0] == '.') {
                variable();
            } else if (peek(1) == ":") {
                labels[take()] = static_cast<int>(program.code.size());
                next++;
            } else {
                instruction();
            }
        }
        scopes.pop_back();
        frame_top = top;
    }

    void function()
    {
        Function f;
        next++;
        scopes.emplace_back();
        frame_top = program.local_bytes;
        if (accept("(")) {
            f.result = variable();
            accept(")");
        }
        const std::string name = take();
        if (accept("("))
            for (; !accept(")"); accept(","))
                f.parameters.push_back(variable());
        while (peek() != "{" && peek() != ";")
            if (take() == ".maxntid")
                for (f.most_threads = number(); accept(",");)
                    f.most_threads *= number();
        if (accept("{")) {
            f.entry = static_cast<int>(program.code.size());
            f.link = program.registers++;
            block();
            for (auto x = program.code.begin() + f.entry; x != program.code.end(); ++x)
                x->target = x->opcode == "bra" ? labels.at(x->operands[0][0].name) : f.link;
        }
        program.functions[name] = f;
        scopes.pop_back();
    }
};

} // namespace

void parse(const char *text)
{
    Parser(text).module();
}

} // namespace ptx
