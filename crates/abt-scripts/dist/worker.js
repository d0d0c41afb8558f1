(() => {
"use strict";var script=(()=>{function m(e,t){return new Proxy(e,{apply:(o,r,s)=>t(i=>Reflect.apply(o,r,i),s,r)})}function p(e,t,o){typeof e?.[t]=="function"&&(e[t]=m(e[t],o))}function b(e,t,o,r){let s=Object.getOwnPropertyDescriptor(
e,t)?.[o];s&&Object.defineProperty(e,t,{[o]:m(s,r)})}function R(e,t){let o=Reflect.get(globalThis,e);if(!o)return;let r=new Proxy(o,{construct:(s,i,w)=>t(h=>Reflect.construct(s,h,w),i)});Reflect.set(globalThis,
e,r),o.prototype.constructor=r}function l(e,t){R(e,(o,r)=>{let s=o(r);return t(s,r),s})}var{addEventListener:T}=EventTarget.prototype;function a(e,t,o){for(let r of t.split(" "))T.call(e,r,o,{capture:!0,
passive:!0})}var A=`setTimeout setInterval requestAnimationFrame fetch createImageBitmap webkitRequestFileSystem
  webkitRequestFileSystemSync AbortSignal.timeout Atomics.waitAsync WebAssembly.compile WebAssembly.compileStreaming
  WebAssembly.instantiate WebAssembly.instantiateStreaming`,W=`AudioDecoder AudioEncoder BroadcastChannel CompressionStream DecompressionStream FileReader FontFace
  ImageDecoder MediaSource MessageChannel Notification OffscreenCanvas PerformanceObserver Request Response VideoDecoder
  VideoEncoder WebSocket WebSocketStream WebTransport Worker XMLHttpRequest`,v="caches crypto fonts indexedDB navigator scheduler",O={Blob:["arrayBuffer","bytes","stream","text"],ReadableStream:["getR\
eader","pipeThrough","pipeTo","values",Symbol.asyncIterator],WritableStream:["getWriter"]},y=4,n=globalThis,x=n.abtWorker;delete n.abtWorker;var E=n.setTimeout.bind(n),d=performance.now.bind(performance),
S=new Set;function c(e){S.has(e)||x(e),S.add(e)}function f(e,t){return c("busy"),e(t)}function g({ports:e}){e.length&&c("busy")}function u(e){return e.split(/\s+/)}for(let e of u(A)){let[t,o]=e.split(
".");p(o?n[t]:n,o??t,f)}for(let[e,t]of Object.entries(O))for(let o of t)p(n[e].prototype,o,f);for(let e of u(v))b(n.WorkerGlobalScope.prototype,e,"get",f);for(let e of u(W))l(e,()=>c("busy"));l("Event\
Source",()=>c("listening"));a(n,"message",g);a(n,"connect",({ports:e})=>a(e[0],"message",g));async function P(){for(let e=-1/0;d()-e>5*y;)e=d(),await new Promise(t=>E(t,y))}Object.defineProperty(n,Symbol.
for("abt.catchUp"),{value:P});c("idle");})();
return script; })()
