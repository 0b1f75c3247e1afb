"""Face codes, which Weibo, WeChat and Bilibili put for a picture: `[doge]`, `[允悲]`."""

import re
from collections.abc import Iterator

from ...text.characters import HAN
from ...text.edits import Bounds
from ...text.noise import Pattern

# Six characters in a row are words in brackets.
_CODE = Pattern(
    rf"(?P<first>^ *)?(?P<code>\[(?![{HAN}]{{6}})"
    r"(?P<name>[^\W\d]\w{0,11}|666|2333*)\])(?P<last>(?=[ 。!?]*$))?",
    ("[",),
)
_WORDS = re.compile(f"[{HAN}]+")
_COMMON = """
    微笑 可爱 太开心 鼓掌 嘻嘻 哈哈 挤眼 馋嘴 黑线 汗 挖鼻 挖鼻屎 哼 怒 委屈 可怜 失望 悲伤 泪
    允悲 害羞 污 爱你 亲亲 色 憧憬 舔屏 坏笑 阴险 笑而不语 偷笑 酷 并不简单 思考 疑问 费解 晕
    衰 骷髅 嘘 闭嘴 傻眼 吃惊 吐 感冒 生病 拜拜 鄙视 白眼 左哼哼 右哼哼 抓狂 怒骂 打脸 顶 钱
    哈欠 打哈气 困 睡 吃瓜 二哈 喵喵 酸 抱抱 摊手 跪了 鲜花 心 伤心 握手 赞 弱 耶 拳头 加油 作揖
    蜡烛 话筒 威武 给力 围观 浮云 苦涩 裂开 彩虹屁 送花花 老师好 给你小心心 懒得理你 泪奔 抱一抱
    撇嘴 发呆 得意 流泪 大哭 尴尬 发怒 调皮 呲牙 惊讶 难过 囧 愉快 傲慢 惊恐 流汗 憨笑 悠闲 奋斗
    咒骂 敲打 再见 擦汗 抠鼻 快哭了 笑脸 脸红 破涕为笑 恐惧 无语 嘿哈 捂脸 奸笑 机智 皱眉 天啊
    社会社会 旺柴 好的 哇 翻白眼 让我看看 叹气 爱心 心碎 拥抱 强 胜利 抱拳 合十 玫瑰 凋谢 太阳
    月亮 庆祝 礼物 红包 蛋糕 咖啡 啤酒 炸弹 便便 猪头 笑哭 狗头 滑稽 大笑 星星眼 辣眼睛 喜极而泣
    妙啊 嗑瓜子 歪嘴 酸了 点赞 生气 惊喜 疑惑 嫌弃 图片 表情 动画表情 视频 语音 链接
"""
_KNOWN = frozenset(_COMMON.split())


def face_codes(text: str) -> Iterator[Bounds]:
    """Chinese words that fill their line are its text, unless they name a known face."""
    for match in _CODE.matches(text):
        alone = match["first"] is not None and match["last"] is not None
        name = match["name"]
        if not alone or name in _KNOWN or not _WORDS.fullmatch(name):
            yield match.span("code")
